package io.flinkdelta.services.unity;

import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.common.io.ServiceException;
import io.flinkdelta.services.http.CatalogServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/**
 * What Unity Catalog says of a table that can be read.
 *
 * @param id the catalog's id, which changes when a table is dropped and created again
 * @param comment empty if there is none
 * @param columnComments by the column's name, in any letter case
 */
@Internal
public record UnityTableInfo(
        String id, Location root, boolean isCatalogManaged, String comment, Map<String, String> columnComments) {
    /** Databricks has these fields for a table's own policies, and with the prefix "effective" for inherited ones. */
    private static final Pattern POLICY = Pattern.compile("(.*_)?(row_filters?|masks?)");

    /** Whether an entry of a listing is a Delta table with files of its own. */
    static boolean isDeltaTable(JsonNode table) {
        return format(table).equals("DELTA")
                && !table.path("storage_location").asText("").isEmpty();
    }

    private static String format(JsonNode table) {
        String type = table.path("table_type").asText("");
        return type.endsWith("VIEW") ? type : table.path("data_source_format").asText(type);
    }

    /** Fails if the table is of another format, or must not be read from its files. */
    static UnityTableInfo parse(CatalogServer server, UnityTableName name, JsonNode table) throws ServiceException {
        if (!isDeltaTable(table)) {
            throw refusal(
                    server,
                    name,
                    format(table).equals("DELTA")
                            ? "has no storage location that other engines may read. Read it with an engine of that catalog."
                            : "is not a Delta table: its format is %s. Read it with a connector for that format."
                                    .formatted(format(table)));
        }
        List<String> policies = new ArrayList<>(hasPolicy(table) ? List.of("a row filter") : List.of());
        Map<String, String> comments = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (JsonNode column : table.path("columns")) {
            String columnName = column.path("name").asText();
            if (hasPolicy(column)) {
                policies.add("a mask on the column `" + columnName + "`");
            }
            if (column.hasNonNull("comment")) {
                comments.put(columnName, column.path("comment").asText());
            }
        }
        if (!policies.isEmpty()) {
            throw refusal(
                    server,
                    name,
                    "has %s, which a reader of its files cannot apply. Read a table without such policies."
                            .formatted(String.join(" and ", policies)));
        }
        JsonNode properties = table.path("properties");
        try {
            return new UnityTableInfo(
                    table.path("table_id").asText(),
                    Location.parse(table.path("storage_location").asText()),
                    Stream.of("catalogManaged", "catalogOwned-preview", "catalogOwned")
                            .anyMatch(feature -> properties.has("delta.feature." + feature)),
                    table.path("comment").asText(""),
                    comments);
        } catch (IllegalArgumentException e) {
            throw refusal(
                    server,
                    name,
                    "has a storage location that is %s. Correct it in the catalog.".formatted(e.getMessage()));
        }
    }

    private static boolean hasPolicy(JsonNode object) {
        return object.propertyStream()
                .anyMatch(field -> POLICY.matcher(field.getKey()).matches()
                        && !field.getValue().isNull()
                        && !(field.getValue().isContainerNode()
                                && field.getValue().isEmpty()));
    }

    private static ServiceException refusal(CatalogServer server, UnityTableName name, String predicate) {
        return new ServiceException(
                ServiceException.Kind.FINAL, "The table %s of %s %s".formatted(name, server, predicate));
    }
}
