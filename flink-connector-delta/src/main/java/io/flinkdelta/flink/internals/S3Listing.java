package io.flinkdelta.flink.internals;

import static io.flinkdelta.flink.internals.S3Plugins.get;

import io.flinkdelta.common.io.FileInfo;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.net.URI;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.core.fs.Path;
import org.apache.flink.util.TemporaryClassLoaderContext;
import org.jspecify.annotations.Nullable;

/**
 * Lists a folder on S3 from a name onward. Flink can only list a whole folder, which takes a request for every 1,000
 * files of a log. Its Hadoop and Presto plugins both hold a client of the AWS SDK 1, which can start at a name.
 */
@Internal
public final class S3Listing {
    private static final String SDK = "com.amazonaws.services.s3.";

    private S3Listing() {}

    /** Returns null if the plugin has no such client or its request fails. The caller then uses Flink's own listing. */
    public static @Nullable List<FileInfo> listFrom(FileSystem fileSystem, Path folder, String after) {
        try {
            Object hadoop = S3Plugins.hadoopOf(fileSystem);
            return hadoop == null ? null : list(hadoop, folder.toUri(), after);
        } catch (ReflectiveOperationException | RuntimeException e) {
            S3Plugins.logFallback("Listing whole folders", e);
            return null;
        }
    }

    private static List<FileInfo> list(Object hadoop, URI folder, String after) throws ReflectiveOperationException {
        ClassLoader plugin = hadoop.getClass().getClassLoader();
        Field client = hadoop.getClass().getDeclaredField("s3");
        client.setAccessible(true);
        Class<?> requestType = plugin.loadClass(SDK + "model.ListObjectsRequest");
        Method listObjects = plugin.loadClass(SDK + "AmazonS3").getMethod("listObjects", requestType);
        // S3A may map the URI's bucket to an access point.
        Object bucket = S3Plugins.isS3a(hadoop) ? get(hadoop, "getBucket") : folder.getHost();
        String prefix = folder.getPath().substring(1) + "/";

        List<FileInfo> files = new ArrayList<>();
        try (TemporaryClassLoaderContext ignored = TemporaryClassLoaderContext.of(plugin)) {
            Object marker = prefix + after;
            Object page;
            do {
                Object request = requestType
                        .getConstructor(String.class, String.class, String.class, String.class, Integer.class)
                        .newInstance(bucket, prefix, marker, "/", null);
                page = listObjects.invoke(client.get(hadoop), request);
                for (Object summary : (List<?>) get(page, "getObjectSummaries")) {
                    files.add(stored(summary, prefix));
                }
                marker = (Boolean) get(page, "isTruncated") ? get(page, "getNextMarker") : null;
            } while (marker != null);
        }
        return files;
    }

    private static FileInfo stored(Object summary, String prefix) throws ReflectiveOperationException {
        return new FileInfo(
                ((String) get(summary, "getKey")).substring(prefix.length()),
                (Long) get(summary, "getSize"),
                ((Date) get(summary, "getLastModified")).toInstant().toEpochMilli());
    }
}
