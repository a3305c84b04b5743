package io.flinkdelta.services.unity;

import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.services.http.Http;
import io.flinkdelta.services.unity.UnityApi.Request;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;

/** Finds the schemas and tables of a Unity Catalog server. Names must be {@linkplain UnityTableName#isValidPart valid}. */
@Internal
public record UnityClient(UnityApi api) {
    public boolean hasCatalog(String catalog) throws IOException {
        Request request = Request.get("the catalog " + catalog, "/catalogs/" + Http.escape(catalog));
        Optional<JsonNode> found = api.find(request);
        if (found.isPresent() && !found.get().has("name")) {
            throw api.malformed(request, "something else");
        }
        return found.isPresent();
    }

    public List<String> schemas(String catalog) throws IOException {
        String query = Http.query(Map.of("catalog_name", catalog));
        return names(api.list(Request.get("the schemas of " + catalog, "/schemas?" + query), "schemas").stream());
    }

    /** Returns the schema's comment, which may be empty, or nothing if there is no such schema. */
    public Optional<String> schemaComment(String catalog, String schema) throws IOException {
        String name = catalog + "." + schema;
        return api.find(Request.get("the schema " + name, "/schemas/" + Http.escape(name)))
                .map(found -> found.path("comment").asText(""));
    }

    /** Lists only the Delta tables. */
    public List<String> tables(String catalog, String schema) throws IOException {
        String query = Http.query(Map.of(
                "catalog_name", catalog, "schema_name", schema, "omit_columns", "true", "omit_properties", "true"));
        return names(
                api.list(Request.get("the tables of " + catalog + "." + schema, "/tables?" + query), "tables").stream()
                        .filter(UnityTableInfo::isDeltaTable));
    }

    private static List<String> names(Stream<JsonNode> entries) {
        return entries.map(entry -> entry.path("name").asText())
                .distinct()
                .sorted()
                .toList();
    }

    /** Fails if the table exists but cannot be read. */
    public Optional<UnityTableInfo> findTable(UnityTableName name) throws IOException {
        Request request = Request.get("the table " + name, "/tables/" + Http.escape(name.toString()));
        JsonNode table = api.find(request).orElse(null);
        if (table != null && !table.hasNonNull("table_id")) {
            throw api.malformed(request, "something else");
        }
        return table == null ? Optional.empty() : Optional.of(UnityTableInfo.parse(api.server(), name, table));
    }
}
