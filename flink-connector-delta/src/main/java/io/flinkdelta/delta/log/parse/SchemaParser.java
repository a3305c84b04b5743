package io.flinkdelta.delta.log.parse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.Limits;
import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.ArrayOf;
import io.flinkdelta.common.types.ColumnType.MapOf;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.ColumnType.Unknown;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.IntervalParser;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.flink.annotation.Internal;

/** Parses a table's {@code schemaString}, and resolves its column mapping. */
@Internal
public final class SchemaParser {
    private static final String MODE = "delta.columnMapping.mode";
    private static final String PHYSICAL_NAME = "delta.columnMapping.physicalName";
    private static final String ID = "delta.columnMapping.id";

    private static final Pattern DECIMAL = Pattern.compile("decimal\\(\\s*(\\d\\d?)\\s*,\\s*(\\d\\d?)\\s*\\)");
    private static final Pattern BOUNDED_STRING = Pattern.compile("(?:var)?char\\((\\d{1,9})\\)");

    /**
     * A collation changes how Spark compares strings. It changes neither their bytes nor the statistics that this
     * connector reads.
     */
    private static final Pattern COLLATION = Pattern.compile("(string|(?:var)?char\\(\\d+\\)) collate \\S+");

    /** Spark parses the types in a recorded type change as SQL, which has other names for some types. */
    private static final Map<String, String> SQL_NAMES =
            Map.of("tinyint", "byte", "smallint", "short", "int", "integer", "bigint", "long");

    private final String mode;
    private final Protocol protocol;

    private SchemaParser(String mode, Protocol protocol) {
        this.mode = mode;
        this.protocol = protocol;
    }

    private static String mode(Metadata metadata, Protocol protocol) {
        String mode = metadata.configuration().getOrDefault(MODE, "none").toLowerCase(Locale.ROOT);
        if (protocol.supportsColumnMapping() && !Set.of("none", "name", "id").contains(mode)) {
            throw new FormatException("the column mapping mode '" + mode + "' is not supported");
        }
        return mode;
    }

    public static Struct parse(Metadata metadata, Protocol protocol) {
        if (metadata.schemaString().isBlank()) {
            throw new FormatException("the table has no schema");
        }
        try {
            JsonNode root = LogJson.MAPPER.readTree(metadata.schemaString());
            if (new SchemaParser(mode(metadata, protocol), protocol).type(root) instanceof Struct schema) {
                return new Struct(
                        schema.fields().stream().map(SchemaParser::withinLimit).toList());
            }
            throw new FormatException("the schema is not a struct");
        } catch (StreamConstraintsException e) {
            throw new FormatException("the schema is too deep or too long: " + e.getOriginalMessage(), e);
        } catch (JsonProcessingException e) {
            throw new FormatException("the schema is not valid JSON", e);
        }
    }

    /** Marks a column that is nested too deeply as unreadable. Only a query that reads it then fails. */
    private static Field withinLimit(Field column) {
        return isDeeperThan(column.type(), Limits.TYPE_DEPTH)
                ? column.withType(new Unknown("a type that is nested over " + Limits.TYPE_DEPTH + " deep"))
                : column;
    }

    private static boolean isDeeperThan(ColumnType type, int depth) {
        return type.children().stream().anyMatch(child -> depth == 0 || isDeeperThan(child.type(), depth - 1));
    }

    private ColumnType type(JsonNode node) {
        if (node.isTextual()) {
            return primitive(node.textValue());
        }
        String name = LogJson.text(node, "type");
        return switch (name) {
            case "struct" ->
                new Struct(node.path("fields").valueStream().map(this::field).toList());
            case "array" ->
                new ArrayOf(
                        type(node.path("elementType")),
                        node.path("containsNull").asBoolean(true));
            case "map" ->
                new MapOf(
                        type(node.path("keyType")),
                        type(node.path("valueType")),
                        node.path("valueContainsNull").asBoolean(true));
            // A user-defined type is stored as its SQL type. Spark never applies column mapping to the fields inside
            // it.
            case "udt" -> new SchemaParser("none", protocol).type(node.path("sqlType"));
            default -> new Unknown(name);
        };
    }

    private static ColumnType primitive(String name) {
        Matcher matcher = DECIMAL.matcher(name);
        if (matcher.matches()) {
            int precision = Integer.parseInt(matcher.group(1));
            int scale = Integer.parseInt(matcher.group(2));
            boolean valid = precision >= 1 && precision <= 38 && scale <= precision;
            return valid ? Primitive.decimal(precision, scale) : new Unknown(name);
        }
        if (matcher.usePattern(BOUNDED_STRING).matches()) {
            return new Primitive(TypeKind.STRING, Integer.parseInt(matcher.group(1)), 0);
        }
        if (matcher.usePattern(COLLATION).reset().matches()) {
            return primitive(matcher.group(1));
        }
        Primitive interval = IntervalParser.type(name);
        if (interval != null) {
            return interval;
        }
        for (TypeKind kind : EnumSet.complementOf(EnumSet.of(TypeKind.TIME))) {
            if (kind.deltaName().equals(name)) {
                return kind == TypeKind.DECIMAL ? Primitive.decimal(10, 0) : Primitive.of(kind);
            }
        }
        // Spark's name for void before 3.2.
        return name.equals("null") ? Primitive.of(TypeKind.VOID) : new Unknown(name);
    }

    private Field field(JsonNode node) {
        String name = LogJson.text(node, "name");
        JsonNode metadata = node.path("metadata");
        ColumnType type = refine(type(node.path("type")), metadata);
        boolean nullable = node.path("nullable").asBoolean(true);
        if (mode.equals("none")) {
            return new Field(name, name, null, type, nullable);
        }
        if (!protocol.supportsColumnMapping()) {
            // Here Spark would apply the mapping but the protocol would not, so the files may use either name.
            if (!metadata.path(PHYSICAL_NAME).asText(name).equals(name)) {
                throw new FormatException("columns are mapped, but the protocol lacks column mapping");
            }
            return new Field(name, name, null, type, nullable);
        } else if (protocol.minReaderVersion() == 1 && !metadata.has(PHYSICAL_NAME)) {
            // A writer without column mapping support may have set the property anyway.
            return new Field(name, name, null, type, nullable);
        }
        if (mode.equals("id") && !metadata.path(ID).canConvertToInt()) {
            throw new FormatException("column `" + name + "` has no " + ID);
        }
        Integer id = mode.equals("id") ? metadata.path(ID).intValue() : null;
        return new Field(name, LogJson.text(metadata, PHYSICAL_NAME), id, type, nullable);
    }

    private ColumnType changedType(JsonNode node) {
        String name = node.asText("").toLowerCase(Locale.ROOT);
        return node.isTextual() ? primitive(SQL_NAMES.getOrDefault(name, name)) : type(node);
    }

    /**
     * Whether a recorded type change can be read. All string types are stored alike, so a change among them may go in
     * either direction.
     */
    private static boolean isReadable(ColumnType from, ColumnType to) {
        return from.is(TypeKind.VOID)
                || (from.is(TypeKind.STRING) && to.is(TypeKind.STRING))
                || (from instanceof Primitive narrow && to instanceof Primitive wide && narrow.widensTo(wide));
    }

    /** Applies a field's metadata to its type: recorded type changes, and the length of a CHAR or VARCHAR. */
    private ColumnType refine(ColumnType type, JsonNode metadata) {
        for (JsonNode change : metadata.path("delta.typeChanges")) {
            ColumnType from = changedType(change.path("fromType"));
            ColumnType to = changedType(change.path("toType"));
            // As in Spark, a recorded change is ignored without the feature. A file of another type is still refused
            // when it is read.
            if (protocol.supports("typeWidening") && !isReadable(from, to)) {
                return new Unknown("%s, after an unsupported change from %s to %s"
                        .formatted(type.describe(), from.describe(), to.describe()));
            }
        }
        String bounded = metadata.path("__CHAR_VARCHAR_TYPE_STRING").asText("");
        return type.is(TypeKind.STRING) && BOUNDED_STRING.matcher(bounded).matches() ? primitive(bounded) : type;
    }
}
