package io.flinkdelta.system.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs Jazzer on each parser, in a JVM with 256 MB of heap. {@code -Pfuzz} runs it. */
class Fuzzing {
    private static final Path WORK = Path.of("target/fuzz").toAbsolutePath();

    /** These look for other kinds of fault, and take most of the time. */
    private static final String SANITIZERS = Stream.of("FilePathTraversal", "RegexInjection", "RegexRoadblocks")
            .map(name -> "com.code_intelligence.jazzer.sanitizers." + name)
            .collect(joining(File.pathSeparator));

    static Stream<String> parsers() {
        return Parsers.ALL.keySet().stream().filter(name -> name.matches(System.getProperty("parser", ".*")));
    }

    /** The corpus is kept, so another run goes on from it. */
    @ParameterizedTest
    @MethodSource("parsers")
    void findsNothing(String name) throws Exception {
        Path folder = WORK.resolve(name);
        List<byte[]> seeds = Parsers.ALL.get(name).seeds();
        for (int i = 0; i < seeds.size(); i++) {
            Parser.write(folder.resolve("corpus/seed-" + i), seeds.get(i));
        }
        // What a parser sets up in its folder may take the libraries that the fuzzer lacks.
        Parsers.check(Parsers.ALL.get(name), seeds.get(0), folder.resolve("scratch"));
        Path log = folder.resolve("log");

        int exit = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx256m",
                        "-XX:+UseSerialGC",
                        "-XX:-OmitStackTraceInFastThrow",
                        "-cp",
                        classPath(),
                        "com.code_intelligence.jazzer.Jazzer",
                        "--target_class=" + Parsers.class.getName(),
                        "--target_args=" + name + " " + folder.resolve("scratch"),
                        "--instrumentation_includes=io.flinkdelta.**:org.apache.parquet.format.**:org.roaringbitmap.**",
                        "--custom_hook_includes=io.flinkdelta.**",
                        "--disabled_hooks=" + SANITIZERS,
                        "--keep_going=10",
                        "-max_total_time=" + Integer.getInteger("seconds", 120),
                        "-timeout=20",
                        "-print_final_stats=1",
                        "corpus")
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start()
                .waitFor();

        String output = Files.readString(log, ISO_8859_1);
        assertThat(output.lines().filter(line -> line.contains("Java Exception")))
                .as("the findings in %s", folder)
                .isEmpty();
        assertThat(exit).as("the exit code, for which see %s", log).isZero();
        Matcher inputs = Pattern.compile("number_of_executed_units: +(\\d+)").matcher(output);
        assertThat(inputs.find()).isTrue();
        System.out.printf("Inputs fuzzed for %s: %s%n", name, inputs.group(1));
    }

    /**
     * Jazzer scans all of it, for which the heap is too small. Without Hadoop, no path in an input can reach a network
     * either.
     */
    private static String classPath() {
        String needed =
                ".*(classes|/(jazzer|jackson|caffeine|Roaring|parquet-format|aircompressor|dec-|zero-alloc|slf4j-api"
                        + "|failsafe|hppc|commons-text|flink-(core|shaded-guava|annotations|metrics-core|table-common|table-runtime))[^/]*jar)";
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> entry.matches(needed))
                .collect(joining(File.pathSeparator));
    }
}
