package io.flinkdelta.format.variant.infer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.flink.annotation.Internal;

/** Serializes an {@link ObservedType} as JSON. The text ends up in Flink's checkpoints, so it has a version. */
@Internal
public final class ObservedTypeSerializer {
    private static final int VERSION = 1;
    private static final ObjectMapper JSON = new ObjectMapper();

    private ObservedTypeSerializer() {}

    public static String write(ObservedType observed) {
        return write(observed, JSON.createObjectNode().put("version", VERSION)).toString();
    }

    private static ObjectNode write(ObservedType observed, ObjectNode node) {
        ArrayNode seen = node.putArray("seen");
        observed.kinds.forEach(kind -> seen.add(kind.name()));
        if (observed.kinds.contains(ObservedType.ValueKind.EXACT)) {
            node.put("digits", observed.digits).put("scale", observed.scale).put("exceedsLong", observed.exceedsLong);
        }
        // Field names are written as JSON values, because parsers limit the length of a JSON key.
        observed.fields.forEach((name, field) ->
                write(field, node.withArrayProperty("fields").addObject().put("name", name)));
        if (observed.values != null) {
            write(observed.values, node.putObject("values"));
        }
        if (observed.elements != null) {
            write(observed.elements, node.putObject("elements"));
        }
        return node;
    }

    public static ObservedType read(String text) {
        JsonNode node;
        try {
            node = JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("The state of VARIANT_TYPE_AGG is damaged.", e);
        }
        if (node.path("version").asInt() != VERSION) {
            throw new IllegalStateException(
                    "The state of VARIANT_TYPE_AGG has format version %s. Use the connector that wrote it, or a later one."
                            .formatted(node.path("version")));
        }
        return read(node, new ObservedType());
    }

    private static ObservedType read(JsonNode node, ObservedType observed) {
        node.path("seen").forEach(kind -> observed.kinds.add(ObservedType.ValueKind.valueOf(kind.asText())));
        observed.digits = node.path("digits").asInt();
        observed.scale = node.path("scale").asInt();
        observed.exceedsLong = node.path("exceedsLong").asBoolean();
        node.path("fields")
                .forEach(field -> read(field, observed.field(field.path("name").asText())));
        if (node.has("values")) {
            read(node.get("values"), observed.values());
        }
        if (node.has("elements")) {
            read(node.get("elements"), observed.elements());
        }
        return observed;
    }
}
