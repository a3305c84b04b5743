package io.flinkdelta.flink.internals;

import static java.util.Objects.requireNonNull;

import io.flinkdelta.common.error.Secrets;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.flink.core.fs.FileSystem;
import org.apache.flink.util.WrappingProxy;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the Hadoop file system behind one of Flink's. Hadoop's classes are in a plugin's class loader, hence the
 * reflection.
 */
final class S3Plugins {
    static final String S3A = "org.apache.hadoop.fs.s3a.";

    private static final Logger LOG = LoggerFactory.getLogger(S3Plugins.class);
    private static final Set<String> WARNED = ConcurrentHashMap.newKeySet();

    private static final ClassValue<Optional<Method>> UNWRAPPERS = new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
            return Stream.of(type.getMethods())
                    .filter(method -> method.getName().equals("getHadoopFileSystem"))
                    .findAny();
        }
    };

    private S3Plugins() {}

    /**
     * Logs why a call into a plugin failed. The caller then uses Flink's public API, which gives the same result with
     * more requests. A plugin whose classes have changed gets one warning. A failed request gets none, because the
     * public API retries or reports it.
     */
    static void logFallback(String operation, Exception failure) {
        String message =
                "{} through Flink's FileSystem, which takes more requests. The direct call into the S3 plugin failed with {}";
        boolean isChangedPlugin =
                failure instanceof ReflectiveOperationException && !(failure instanceof InvocationTargetException);
        if (isChangedPlugin && WARNED.add(operation)) {
            LOG.warn(message, operation, Secrets.redact(failure.toString()));
        } else {
            LOG.debug(message, operation, Secrets.redact(failure.toString()));
        }
    }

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

    static Object get(Object owner, String getter) throws ReflectiveOperationException {
        return requireNonNull(owner.getClass().getMethod(getter).invoke(owner));
    }
}
