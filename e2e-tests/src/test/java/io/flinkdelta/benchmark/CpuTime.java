package io.flinkdelta.benchmark;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads a JVM's CPU time from Linux, without that of its JIT compiler. Flink and Spark generate new code for each
 * query.
 */
final class CpuTime {
    /** The JVM needs this option, or the time of a compiler thread that has ended could not be taken off. */
    static final String JVM_OPTION = "-XX:-UseDynamicNumberOfCompilerThreads";

    private CpuTime() {}

    static double millis(long pid) throws IOException {
        long nanos = ProcessHandle.of(pid)
                .orElseThrow()
                .info()
                .totalCpuDuration()
                .orElseThrow()
                .toNanos();
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/" + pid + "/task"))) {
            for (Path thread : threads) {
                nanos -= compilerNanos(thread);
            }
        }
        return nanos / 1e6;
    }

    private static long compilerNanos(Path thread) {
        try {
            boolean isCompiler = Files.readString(thread.resolve("comm")).contains("CompilerThre");
            return isCompiler
                    ? Long.parseLong(
                            Files.readString(thread.resolve("schedstat")).split(" ", -1)[0])
                    : 0;
        } catch (IOException hasEnded) {
            return 0;
        }
    }
}
