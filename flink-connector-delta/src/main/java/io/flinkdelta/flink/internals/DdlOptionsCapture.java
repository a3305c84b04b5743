package io.flinkdelta.flink.internals;

import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.legacy.factories.TableSourceFactory;
import org.apache.flink.table.legacy.sources.TableSource;
import org.apache.flink.types.Row;
import org.jspecify.annotations.Nullable;

/**
 * Notes a table's options before a hint is merged into them.
 *
 * <p>Flink gives a factory one map, in which a hint under one spelling looks exactly like a DDL
 * that has two. But just before, on the same thread, it offers the table without its hints to the
 * legacy factories. This one looks and declines. Should Flink not ask, the two spellings are
 * reported as a contradiction.
 */
@Internal
@SuppressWarnings("deprecation")
public final class DdlOptionsCapture implements TableSourceFactory<Row> {
    /** It holds only classes of the JDK and of Flink, so that a pooled thread keeps no job's classes alive. */
    private static final ThreadLocal<Map.Entry<ObjectIdentifier, Map<String, String>>> LAST = new ThreadLocal<>();

    /** Returns the options in the DDL of a table that Flink has just offered, or null. They serve one source only. */
    public static @Nullable Map<String, String> take(ObjectIdentifier table) {
        Map.Entry<ObjectIdentifier, Map<String, String>> last = LAST.get();
        LAST.remove();
        return last != null && last.getKey().equals(table) ? last.getValue() : null;
    }

    @Override
    public Map<String, String> requiredContext() {
        return Map.of("connector", "delta");
    }

    @Override
    public List<String> supportedProperties() {
        return List.of("*");
    }

    @Override
    public TableSource<Row> createTableSource(Context context) {
        LAST.set(Map.entry(
                context.getObjectIdentifier(), Map.copyOf(context.getTable().getOptions())));
        throw new TableException("The Delta source is not a legacy source");
    }
}
