package io.flinkdelta.flink.catalog;

import io.flinkdelta.delta.scan.VersionOptions;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.flink.table.options.DeltaOptions;
import io.flinkdelta.flink.table.options.SecretOptions;
import io.flinkdelta.flink.table.options.SessionSettings;
import io.flinkdelta.flink.table.options.TableOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.catalog.ObjectPath;
import org.apache.flink.table.types.logical.RowType;

/**
 * A table as a catalog would declare it, for a program that has no SQL session.
 *
 * @param options the table's options, with their secrets
 */
@Internal
public record TableDeclaration(RowType columns, Map<String, String> options) {
    /** Declares the table that the options name by its path, or by its name in Unity Catalog. */
    public static TableDeclaration of(Map<String, String> typed, SessionSettings session) {
        Map<String, String> options = SecretOptions.withConfigured(typed, session.config());
        return new TableDeclaration(new CatalogSchema(snapshot(options, session), null).rowType(), options);
    }

    /**
     * A scan that goes on after its snapshot has the newest columns. It may be restored long after that snapshot has
     * left the log.
     */
    private static Snapshot snapshot(Map<String, String> options, SessionSettings session) {
        Map<String, String> forColumns = new HashMap<>(options);
        // These can only be checked against the columns.
        forColumns.keySet().removeIf(key -> key.startsWith("fields."));
        VersionOptions versions =
                TableOptions.parse(forColumns, List.of(), session.zone()).scan().versions();
        if (versions.mode() == VersionOptions.Mode.CONTINUOUS || versions.end() != null) {
            Stream.of(DeltaOptions.VERSION, DeltaOptions.TIMESTAMP)
                    .map(DeltaOptions::spellings)
                    .forEach(forColumns.keySet()::removeAll);
        }
        return TableOptions.parse(forColumns, List.of(), session.zone())
                .newScan()
                .buildSnapshot()
                .snapshot();
    }

    /** Declares a catalog's table. The hints override its options. */
    public static TableDeclaration of(
            Map<String, String> catalogOptions, ObjectPath table, Map<String, String> hints, SessionSettings session) {
        DeltaCatalog catalog = DeltaCatalogFactory.create(DeltaOptions.CONNECTOR, catalogOptions, session.config());
        catalog.open();
        return catalog.declare(table, hints);
    }
}
