package io.flinkdelta.storage;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.util.WrappingProxy;
import org.jspecify.annotations.Nullable;

/** Finds the Hadoop file system behind one of Flink's. Hadoop's classes are in a plugin's class loader, hence the reflection. */
final class S3Plugins {
    static final String S3A = "org.apache.hadoop.fs.s3a.";

    private static final ClassValue<Optional<Method>> UNWRAPPERS = new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
            return Stream.of(type.getMethods())
                    .filter(method -> method.getName().equals("getHadoopFileSystem"))
                    .findAny();
        }
    };

    private S3Plugins() {}

    /** The plugin's own file system, without the proxies that Flink puts around it. */
    static Object unwrap(FileSystem wrapped) {
        Object flink = wrapped;
        while (flink instanceof WrappingProxy<?> proxy) {
            flink = proxy.getWrappedDelegate();
        }
        return flink;
    }

    /** Returns null if the file system is not built on Hadoop. */
    static @Nullable Object hadoopOf(FileSystem wrapped) throws ReflectiveOperationException {
        Object flink = unwrap(wrapped);
        Method unwrapper = UNWRAPPERS.get(flink.getClass()).orElse(null);
        return unwrapper == null ? null : unwrapper.invoke(flink);
    }

    static boolean isS3a(Object hadoop) {
        return hadoop.getClass().getName().equals(S3A + "S3AFileSystem");
    }
}
