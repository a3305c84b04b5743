package io.flinkdelta.table;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.catalog.ObjectIdentifier;
import org.apache.flink.table.legacy.factories.TableSourceFactory;
import org.apache.flink.table.legacy.sources.TableSource;
import org.apache.flink.types.Row;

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
public final class DdlWitness implements TableSourceFactory<Row> {
    private static final int REMEMBERED_TABLES = 256;

    /**
     * Only classes of the JDK and of Flink, so that a pooled thread keeps no job's classes alive.
     */
    private static final ThreadLocal<Map<ObjectIdentifier, Map<String, String>>> SEEN =
            ThreadLocal.withInitial(LinkedHashMap::new);

    /** The options in the DDL of a table that this thread is planning; none if they are unknown. */
    static Map<String, String> optionsOf(ObjectIdentifier table) {
        return SEEN.get().getOrDefault(table, Map.of());
    }

    @Override
    public Map<String, String> requiredContext() {
        return Map.of("connector", DeltaTableSourceFactory.IDENTIFIER);
    }

    @Override
    public List<String> supportedProperties() {
        return List.of("*");
    }

    @Override
    public TableSource<Row> createTableSource(Context context) {
        Map<ObjectIdentifier, Map<String, String>> seen = SEEN.get();
        seen.remove(context.getObjectIdentifier());
        seen.put(context.getObjectIdentifier(), Map.copyOf(context.getTable().getOptions()));
        if (seen.size() > REMEMBERED_TABLES) {
            seen.remove(seen.keySet().iterator().next());
        }
        throw new TableException("The Delta source is not a legacy source");
    }
}
