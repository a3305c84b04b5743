package io.flinkdelta.delta.log.parse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.delta.table.Snapshot;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** The comments on a type's fields. They are parsed separately from the schema, because only the catalog needs them. */
@Internal
public final class ColumnComments {
    private final JsonNode type;

    private ColumnComments(JsonNode type) {
        this.type = type.path("type").asText("").equals("udt") ? type.path("sqlType") : type;
    }

    /** Returns the comments of the table's columns. */
    public static ColumnComments of(Snapshot snapshot) {
        try {
            return new ColumnComments(
                    LogJson.MAPPER.readTree(snapshot.metadata().schemaString()));
        } catch (JsonProcessingException e) {
            throw new IllegalStateException("A snapshot's schema has been parsed before", e);
        }
    }

    /** Returns the comment of a struct's field, or null. */
    public @Nullable String ofField(int position) {
        JsonNode comment = type.path("fields").path(position).path("metadata").path("comment");
        return comment.isTextual() && !comment.textValue().isEmpty() ? comment.textValue() : null;
    }

    /** Returns the comments inside one of the {@link ColumnType#children}. */
    public ColumnComments ofChild(int position) {
        return new ColumnComments(
                switch (type.path("type").asText("")) {
                    case "array" -> type.path("elementType");
                    case "map" -> type.path(position == 0 ? "keyType" : "valueType");
                    default -> type.path("fields").path(position).path("type");
                });
    }
}
