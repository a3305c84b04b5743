package io.flinkdelta.e2e;

import io.flinkdelta.log.DeltaLog;
import io.flinkdelta.model.ColumnType;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.ColumnType.Unknown;
import io.flinkdelta.model.Field;
import io.flinkdelta.storage.Location;
import java.io.IOException;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.flink.table.utils.EncodingUtils;

/** Writes the DDL of a Delta table from its log. */
final class TableDdl {
    private TableDdl() {}

    /** Columns that the connector cannot read are left out, and reported. */
    static String of(String name, String path, Map<String, String> options, Consumer<String> leftOut)
            throws IOException {
        Location table = Location.of(path);
        DeltaLog log = new DeltaLog(table, true);
        StringJoiner columns = new StringJoiner(",\n  ", "(\n  ", "\n)");
        for (Field column : log.snapshot(log.newestVersion()).schema().fields()) {
            if (isReadable(column.type())) {
                String type = column.type().toFlink().getLogicalType().asSerializableString();
                columns.add(EncodingUtils.escapeIdentifier(column.name()) + " " + shorten(type));
            } else {
                leftOut.accept(column.name() + " (" + column.type().describe() + ")");
            }
        }
        StringBuilder with = new StringBuilder(
                "'connector' = 'delta', 'path' = '%s'".formatted(EncodingUtils.escapeSingleQuotes(table.toString())));
        new TreeMap<>(options).forEach((key, value) -> with.append(", '%s' = '%s'".formatted(key, value)));
        return "CREATE TABLE %s %s WITH (%s);".formatted(name, columns, with);
    }

    private static boolean isReadable(ColumnType type) {
        boolean isEmptyStruct = type instanceof Struct && type.children().isEmpty();
        return !(type instanceof Unknown || isEmptyStruct)
                && type.children().stream().allMatch(child -> isReadable(child.type()));
    }

    private static String shorten(String type) {
        return type.replace("VARCHAR(2147483647)", "STRING").replace("VARBINARY(2147483647)", "BYTES");
    }
}
