package io.flinkdelta.e2e;

import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.flink.table.options.TableOptions;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

/** Opens a table for the tools that call the connector directly. */
public final class PathTables {
    private PathTables() {}

    /** Takes a path or a URI, and uses the default options. */
    public static DeltaTable open(Object path) {
        return TableOptions.parse(Map.of("path", path.toString()), List.of(), ZoneOffset.UTC)
                .table();
    }
}
