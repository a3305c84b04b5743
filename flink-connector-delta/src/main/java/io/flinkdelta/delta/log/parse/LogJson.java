package io.flinkdelta.delta.log.parse;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.delta.actions.CommitInfo;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Parses the log's JSON, and the small actions that are read as trees. */
@Internal
public final class LogJson {
    public static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)

            // A schema or a commitInfo can exceed Jackson's default of 20 MB.
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Limits.ACTION_BYTES)
                    .maxNestingDepth(Limits.JSON_DEPTH)
                    .build())
            .build());

    private LogJson() {}

    /** Creates a parser that closes the stream when it is closed. */
    public static JsonParser parse(InputStream stream) throws IOException {
        try {
            return MAPPER.createParser(stream);
        } catch (IOException | RuntimeException e) {
            stream.close();
            throw e;
        }
    }

    /** Moves to the value of the object's next field that is not null, and returns its name. */
    static @Nullable String nextField(JsonParser parser) throws IOException {
        String name = parser.nextFieldName();
        while (name != null && parser.nextToken() == JsonToken.VALUE_NULL) {
            name = parser.nextFieldName();
        }
        return name;
    }

    /** Skips the current value, and returns it if it is a non-negative integer. */
    static @Nullable Long count(JsonParser parser) throws IOException {
        parser.skipChildren();
        return parser.currentToken() == JsonToken.VALUE_NUMBER_INT && parser.getLongValue() >= 0
                ? parser.getLongValue()
                : null;
    }

    static Metadata metadata(JsonNode node) {
        Map<String, String> configuration = new HashMap<>();
        for (Map.Entry<String, JsonNode> entry : node.path("configuration").properties()) {
            if (!entry.getValue().isNull()) {
                configuration.put(entry.getKey(), entry.getValue().asText());
            }
        }
        if (!node.path("partitionColumns").isArray()) {
            throw new FormatException("`partitionColumns` is missing or is not an array");
        }
        return new Metadata(
                text(node, "id"),
                node.path("format").path("provider").asText("parquet"),
                // The first commit of some tables has no schema yet.
                node.path("schemaString").asText(""),
                texts(node.path("partitionColumns")),
                configuration,
                new Metadata.Description(
                        node.path("name").asText(""),
                        node.path("description").asText(""),
                        node.path("createdTime").canConvertToLong()
                                ? node.path("createdTime").longValue()
                                : null));
    }

    static Protocol protocol(JsonNode node) {
        if (node.hasNonNull("readerFeatures") && !node.path("readerFeatures").isArray()) {
            throw new FormatException("`readerFeatures` is not an array");
        }
        return new Protocol(
                node.path("minReaderVersion").asInt(0),
                node.path("minWriterVersion").asInt(0),
                texts(node.path("readerFeatures")),
                texts(node.path("writerFeatures")));
    }

    /** Parses a {@code commitInfo}. It skips the operation's parameters, which can hold megabytes of SQL. */
    static CommitInfo commitInfo(JsonParser parser) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            parser.skipChildren();
            return CommitInfo.ABSENT;
        }
        ObjectNode node = MAPPER.createObjectNode();
        for (String field = nextField(parser); field != null; field = nextField(parser)) {
            switch (field) {
                case "operation", "operationMetrics", "inCommitTimestamp" -> node.set(field, MAPPER.readTree(parser));
                default -> parser.skipChildren();
            }
        }
        String operation = node.path("operation").asText("");
        boolean changesNoRow = Stream.of("Inserted", "Updated", "Deleted")
                .allMatch(kind -> node.path("operationMetrics")
                        .path("numTargetRows" + kind)
                        .asText("")
                        .equals("0"));
        return new CommitInfo(
                optionalLong(node, "inCommitTimestamp"),
                operation.equals("RESTORE"),
                operation.equals("MERGE") && changesNoRow);
    }

    static @Nullable DeletionVector deletionVector(JsonNode node) {
        if (!node.isObject()) {
            throw new FormatException("`deletionVector` is not an object");
        }
        return DeletionVector.of(
                node.path("storageType").asText(""),
                node.path("pathOrInlineDv").asText(""),
                optionalLong(node, "offset"),
                node.path("sizeInBytes").asLong(-1),
                node.path("cardinality").asLong(-1));
    }

    static String text(JsonNode node, String field) {
        JsonNode value = node.path(field);
        if (!value.isTextual()) {
            throw new FormatException("`" + field + "` is missing or is not a string");
        }
        return value.textValue();
    }

    public static @Nullable Long optionalLong(JsonNode node, String field) {
        if (!node.hasNonNull(field)) {
            return null;
        }
        JsonNode value = node.get(field);
        if (!value.isIntegralNumber() || !value.canConvertToLong()) {
            throw new FormatException("`" + field + "` is not an integer");
        }
        return value.longValue();
    }

    private static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }
}
