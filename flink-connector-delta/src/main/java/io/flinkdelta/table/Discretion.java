package io.flinkdelta.table;

import io.flinkdelta.model.Secrets;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.factories.DynamicTableFactory;

/**
 * Keeps credentials out of Flink's errors. When a factory fails, Flink quotes all its options, and masks only a few keys. So
 * where they may hold a credential the factory succeeds, with a stand-in that fails when it is first used.
 */
@Internal
public final class Discretion {
    private static final Pattern SENSITIVE_KEY = Pattern.compile("(?i)key|secret|token|passw|credential|sas|auth");

    private Discretion() {}

    /** Takes the abilities that Flink looks for before it calls what is made. */
    public static <T> T create(Map<String, String> options, Supplier<T> factory, Class<T> type, Class<?>... abilities) {
        try {
            return factory.get();
        } catch (RuntimeException failure) {
            if (options.entrySet().stream().noneMatch(Discretion::mayBeSecret)) {
                throw failure;
            }
            Class<?>[] interfaces =
                    Stream.concat(Stream.of(type), Stream.of(abilities)).toArray(Class<?>[]::new);
            return type.cast(
                    Proxy.newProxyInstance(Discretion.class.getClassLoader(), interfaces, (self, method, arguments) -> {
                        throw failure;
                    }));
        }
    }

    /** For the source of a table. */
    public static DynamicTableSource createSource(
            DynamicTableFactory.Context context, Supplier<DynamicTableSource> factory) {
        return create(
                context.getCatalogTable().getOptions(),
                factory,
                DynamicTableSource.class,
                ScanTableSource.class,
                SupportsReadingMetadata.class);
    }

    static boolean mayBeSecret(Map.Entry<String, String> option) {
        return Secrets.areIn(option.getValue())
                || SENSITIVE_KEY.matcher(option.getKey()).find();
    }
}
