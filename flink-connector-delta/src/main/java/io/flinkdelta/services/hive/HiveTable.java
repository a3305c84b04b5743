package io.flinkdelta.services.hive;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/**
 * A table as the Hive Metastore or Glue describes it. Absent text is empty.
 *
 * @param type such as EXTERNAL_TABLE or VIRTUAL_VIEW
 */
@Internal
public record HiveTable(
        String name,
        String type,
        String comment,
        Map<String, String> parameters,
        String location,
        String inputFormat,
        Map<String, String> serdeParameters) {
    /** Spark and Trino set the first of these parameters, Athena the second, and Glue's crawlers the third. */
    private static final List<String> FORMAT_KEYS =
            List.of("spark.sql.sources.provider", "table_type", "classification");

    /** Spark ends an external table's location with this text. */
    private static final String PLACEHOLDER = "__PLACEHOLDER__";

    /** Returns the format in lower case, such as "delta", "iceberg" or "view". */
    public String format() {
        if (type.endsWith("VIEW")) {
            return "view";
        } else if (inputFormat.endsWith("SymlinkTextInputFormat")) {
            // Such a table points at a Delta table's manifests, and not at its root.
            return "symlink manifest";
        }
        return Stream.concat(
                        FORMAT_KEYS.stream().map(key -> get(parameters, key)),
                        Stream.of(get(parameters, "storage_handler"), inputFormat, "unknown"))
                .filter(format -> !format.isEmpty())
                .map(format -> format.substring(format.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT))
                .map(format -> format.replaceAll("^mapred|(input)?format$|storagehandler$", ""))
                .findFirst()
                .orElseThrow();
    }

    public boolean isDelta() {
        return format().equals("delta");
    }

    /** Returns the table's root as Hadoop prints a path, which is without escapes. It is empty if the table has none. */
    public String path() {
        return Stream.of(get(serdeParameters, "path"), location)
                .filter(path -> !path.isEmpty() && !path.contains(PLACEHOLDER))
                .findFirst()
                .orElse("");
    }

    /** Spark takes the names of these parameters in any letter case. */
    private static String get(Map<String, String> parameters, String key) {
        return parameters.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(key))
                .map(entry -> entry.getValue().strip())
                .findFirst()
                .orElse("");
    }
}
