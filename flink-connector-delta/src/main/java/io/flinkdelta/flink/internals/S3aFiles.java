package io.flinkdelta.flink.internals;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/**
 * Opens a file of a known size on Hadoop's S3A. With Flink's {@code open}, S3A first makes a HEAD request for the size,
 * and then requests the rest of the file for each read. Flink has no API to avoid that, and Hadoop's classes are in a
 * plugin's class loader, so this uses reflection.
 */
@Internal
public final class S3aFiles {

    private S3aFiles() {}

    /** Returns null on any other file system, and on an S3A that does not open files in this way. */
    public static @Nullable FSDataInputStream open(FileSystem wrapped, Path file, long size) {
        try {
            Object hadoop = S3Plugins.hadoopOf(wrapped);
            return hadoop != null && S3Plugins.isS3a(hadoop)
                    ? open(S3Plugins.unwrap(wrapped), hadoop, file, size)
                    : null;
        } catch (ReflectiveOperationException | CompletionException | IllegalArgumentException e) {
            S3Plugins.logFallback("Opening files", e);
            return null;
        }
    }

    private static FSDataInputStream open(Object flink, Object hadoop, Path file, long size)
            throws ReflectiveOperationException {
        ClassLoader plugin = hadoop.getClass().getClassLoader();
        Object path = flink.getClass().getMethod("toHadoopPath", Path.class).invoke(null, file);
        Object status = plugin.loadClass(S3Plugins.S3A + "S3AFileStatus")
                .getConstructor(
                        long.class, long.class, path.getClass(), long.class, String.class, String.class, String.class)
                .newInstance(size, 0L, path, size, null, null, null);
        Class<?> builderType = plugin.loadClass("org.apache.hadoop.fs.FutureDataInputStreamBuilder");
        try (TemporaryClassLoaderContext ignored = TemporaryClassLoaderContext.of(plugin)) {
            Object builder =
                    hadoop.getClass().getMethod("openFile", path.getClass()).invoke(hadoop, path);
            builderType
                    .getMethod("withFileStatus", plugin.loadClass("org.apache.hadoop.fs.FileStatus"))
                    .invoke(builder, status);
            builderType
                    .getMethod("opt", String.class, String.class)
                    .invoke(builder, "fs.s3a.experimental.input.fadvise", "random");
            Object stream =
                    ((CompletableFuture<?>) builderType.getMethod("build").invoke(builder)).join();
            return (FSDataInputStream) flink.getClass()
                    .getMethod("open", Path.class)
                    .getReturnType()
                    .getConstructor(plugin.loadClass("org.apache.hadoop.fs.FSDataInputStream"))
                    .newInstance(stream);
        }
    }
}
