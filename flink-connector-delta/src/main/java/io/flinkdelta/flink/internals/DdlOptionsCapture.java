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
 * Captures a table's options before Flink merges a hint into them.
 *
 * <p>Flink gives a factory one merged map, in which a hint with another spelling looks exactly like a DDL with two
 * spellings. But just before that, on the same thread, Flink offers the table without its hints to the legacy
 * factories. This legacy factory records the options and declines. If Flink does not call it, two spellings are
 * reported as a contradiction.
 */
@Internal
@SuppressWarnings("deprecation")
public final class DdlOptionsCapture implements TableSourceFactory<Row> {
    /** It holds only classes of the JDK and of Flink, so that a pooled thread keeps no job's classes alive. */
    private static final ThreadLocal<Map.Entry<ObjectIdentifier, Map<String, String>>> LAST = new ThreadLocal<>();

    /**
     * Returns the DDL's options of the table that Flink has just offered, or null. It clears them, so that they serve
     * only one source.
     */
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
