package io.flinkdelta.flink.internals;

import io.flinkdelta.common.io.FileInfo;
import java.io.FileNotFoundException;
import java.util.Date;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FSDataInputStream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/**
 * Saves requests on Hadoop's S3A. With Flink's {@code open}, S3A first makes a HEAD request for the size, and then
 * requests the rest of the file for each read. For the status of a missing file, it also lists a folder of that name.
 * Flink has no API to avoid that, and Hadoop's classes are in a plugin's class loader, so this uses reflection.
 */
@Internal
public final class S3aFiles {
    private S3aFiles() {}

    /**
     * Asks for a file's status with one request. The result is empty if there is no such file. Returns null on any
     * other file system, and if the request fails.
     */
    @SuppressWarnings({"NullableOptional", "OptionalAssignedToNull"}) // Null says to ask through Flink.
    public static @Nullable Optional<FileInfo> status(FileSystem wrapped, Path file) {
        try {
            Object hadoop = S3Plugins.hadoopOf(wrapped);
            return hadoop != null && S3Plugins.isS3a(hadoop)
                    ? Optional.of(status(S3Plugins.unwrap(wrapped), hadoop, file))
                    : null;
        } catch (ReflectiveOperationException | RuntimeException e) {
            if (e.getCause() instanceof FileNotFoundException) {
                return Optional.empty();
            }
            S3Plugins.logFallback("Asking for the status of files", e);
            return null;
        }
    }

    private static FileInfo status(Object flink, Object hadoop, Path file) throws ReflectiveOperationException {
        Object path = hadoopPath(flink, file);
        try (TemporaryClassLoaderContext ignored =
                TemporaryClassLoaderContext.of(hadoop.getClass().getClassLoader())) {
            Object head = hadoop.getClass()
                    .getMethod("getObjectMetadata", path.getClass())
                    .invoke(hadoop, path);
            return new FileInfo(
                    file.getName(),
                    (Long) S3Plugins.get(head, "getContentLength"),
                    ((Date) S3Plugins.get(head, "getLastModified")).toInstant().toEpochMilli());
        }
    }

    private static Object hadoopPath(Object flink, Path file) throws ReflectiveOperationException {
        return flink.getClass().getMethod("toHadoopPath", Path.class).invoke(null, file);
    }

    /**
     * Opens a file without a request. Returns null on any other file system, and on an S3A that does not open files in
     * this way.
     *
     * @param size no byte after this many is read. The file may end earlier
     * @param isSequential whether one request serves all reads, instead of one request for each
     */
    public static @Nullable FSDataInputStream open(FileSystem wrapped, Path file, long size, boolean isSequential) {
        try {
            Object hadoop = S3Plugins.hadoopOf(wrapped);
            return hadoop != null && S3Plugins.isS3a(hadoop)
                    ? open(S3Plugins.unwrap(wrapped), hadoop, file, size, isSequential ? "sequential" : "random")
                    : null;
        } catch (ReflectiveOperationException | CompletionException | IllegalArgumentException e) {
            S3Plugins.logFallback("Opening files", e);
            return null;
        }
    }

    private static FSDataInputStream open(Object flink, Object hadoop, Path file, long size, String policy)
            throws ReflectiveOperationException {
        ClassLoader plugin = hadoop.getClass().getClassLoader();
        Object path = hadoopPath(flink, file);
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
                    .invoke(builder, "fs.s3a.experimental.input.fadvise", policy);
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
