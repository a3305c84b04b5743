package io.flinkdelta.e2e;

import static io.flinkdelta.e2e.UnityServer.JSON;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes a local table's commits again in a catalog-managed table, as a writer does: it stages each commit, has the catalog ratify
 * it, and publishes it later. The server takes ten unpublished commits at most.
 */
final class ManagedTable {
    /** The in-commit timestamp of version 0. Each later version is a minute later. */
    static final Instant CREATED = Instant.parse("2026-03-01T00:00:00Z");

    private final UnityServer server;
    private final Path source;
    private final String path;
    private final JsonNode staging;
    private final Map<Long, String> stagedNames = new HashMap<>();
    private long ratified;
    private long published;

    /** Creates the table at version 0, with all the data files of the source. */
    ManagedTable(UnityServer server, String name, Path source) throws IOException, InterruptedException {
        this.server = server;
        this.source = source;
        String schema = UnityServer.API + "/delta/v1/catalogs/" + server.catalog() + "/schemas/shop";
        path = schema + "/tables/" + name;
        staging = server.call("POST", schema + "/staging-tables", Map.of("name", name));
        server.bucket().upload(source, key(), file -> !file.startsWith("_delta_log"));
        server.bucket().put(logKey(commitName(0)), commit(0));
        JsonNode metadata = action(0, "metaData");
        JsonNode protocol = action(0, "protocol");
        server.call(
                "POST",
                schema + "/tables",
                Map.of(
                        "name", name,
                        "location", location(),
                        "table-type", "MANAGED",
                        "last-commit-timestamp-ms", time(0),
                        "columns", columns(metadata),
                        "partition-columns", metadata.path("partitionColumns"),
                        "properties", metadata.path("configuration"),
                        "protocol",
                                Map.of(
                                        "min-reader-version",
                                        3,
                                        "min-writer-version",
                                        7,
                                        "reader-features",
                                        protocol.path("readerFeatures"),
                                        "writer-features",
                                        protocol.path("writerFeatures"))));
    }

    /** The API spells the fields of arrays and maps with hyphens. */
    private static JsonNode columns(JsonNode metadata) throws IOException {
        return JSON.readTree(Pattern.compile("\"(elementType|containsNull|keyType|valueType|valueContainsNull)\":")
                .matcher(metadata.path("schemaString").asText())
                .replaceAll(field -> field.group().replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT)));
    }

    String location() {
        return staging.path("location").asText();
    }

    private String key() {
        return URI.create(location()).getPath().substring(1);
    }

    private String logKey(String name) {
        return key() + "/_delta_log/" + name;
    }

    private static String commitName(long version) {
        return String.format(Locale.ROOT, "%020d.json", version);
    }

    private static long time(long version) {
        return CREATED.plus(Duration.ofMinutes(version)).toEpochMilli();
    }

    /** Stages the commits up to a version, and has the catalog ratify them. */
    ManagedTable ratify(long last) throws IOException, InterruptedException {
        for (; ratified < last; ratified++) {
            long version = ratified + 1;
            byte[] commit = commit(version);
            String name = stage(version, commit);
            stagedNames.put(version, name);
            update(Map.of(
                    "action",
                    "add-commit",
                    "commit",
                    Map.of(
                            "version",
                            version,
                            "timestamp",
                            time(version),
                            "file-name",
                            name,
                            "file-size",
                            commit.length,
                            "file-modification-timestamp",
                            time(version))));
        }
        return this;
    }

    /** Writes a staged commit without telling the catalog, and returns its name. */
    String stage(long version, byte[] commit) {
        String name = commitName(version).replace(".", "." + UUID.randomUUID() + ".");
        server.bucket().put(logKey("_staged_commits/" + name), commit);
        return name;
    }

    /** Publishes the ratified commits, tells the catalog, and removes their staged files. */
    ManagedTable publish() throws IOException, InterruptedException {
        for (; published < ratified; published++) {
            putInLog(published + 1, commit(published + 1));
        }
        update(Map.of("action", "set-latest-backfilled-version", "latest-published-version", published));
        stagedNames.values().forEach(name -> server.bucket().delete(logKey("_staged_commits/" + name)));
        stagedNames.clear();
        return this;
    }

    /** Writes a commit into {@code _delta_log} without telling the catalog. */
    void putInLog(long version, byte[] commit) {
        server.bucket().put(logKey(commitName(version)), commit);
    }

    void drop() throws IOException, InterruptedException {
        server.call("DELETE", path, Map.of());
    }

    private void update(Map<String, Object> update) throws IOException, InterruptedException {
        Map<String, Object> sameTable = Map.of("type", "assert-table-uuid", "uuid", staging.path("table-id"));
        server.call("POST", path, Map.of("requirements", List.of(sameTable), "updates", List.of(update)));
    }

    private JsonNode action(long version, String kind) throws IOException {
        return actions(version).stream()
                .filter(action -> action.has(kind))
                .findFirst()
                .orElseThrow()
                .get(kind);
    }

    byte[] commit(long version) throws IOException {
        return actions(version).stream()
                .map(action -> action + "\n")
                .collect(joining())
                .getBytes(UTF_8);
    }

    /** Returns the source's actions, with the timestamp, the features and the properties that the catalog requires. */
    private List<JsonNode> actions(long version) throws IOException {
        List<JsonNode> actions = new ArrayList<>();
        for (String line : Files.readAllLines(source.resolve("_delta_log").resolve(commitName(version)))) {
            JsonNode action = JSON.readTree(line);
            if (action.get("commitInfo") instanceof ObjectNode info) {
                info.put("inCommitTimestamp", time(version)).put("txnId", "replay-" + version);
            } else if (action.get("protocol") instanceof ObjectNode protocol) {
                protocol.put("minReaderVersion", 3).put("minWriterVersion", 7);
                for (String side : List.of("reader", "writer")) {
                    Stream<JsonNode> required = staging.at("/required-protocol/" + side + "-features")
                            .valueStream();
                    protocol.set(
                            side + "Features",
                            JSON.valueToTree(Stream.concat(
                                            protocol.path(side + "Features").valueStream(), required)
                                    .distinct()
                                    .toList()));
                }
            } else if (action.get("metaData") instanceof ObjectNode metadata) {
                // Each replay is another table.
                metadata.set("id", staging.path("table-id"));
                staging.path("required-properties")
                        .propertyStream()
                        .filter(property -> !property.getValue().isNull())
                        .forEach(property -> metadata.withObjectProperty("configuration")
                                .set(property.getKey(), property.getValue()));
            }
            actions.add(action);
        }
        return actions;
    }
}
