package io.flinkdelta.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.model.Action;
import io.flinkdelta.model.AddFile;
import io.flinkdelta.model.ChangeFile;
import io.flinkdelta.model.DeletionVector;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.LimitException;
import io.flinkdelta.model.RemoveFile;
import io.flinkdelta.model.Sidecar;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Streams a commit, a log compaction or a JSON checkpoint. An entry is a key of a line. */
final class JsonActions implements ActionReader {
    private final LogFile file;
    private final Set<ActionKind> kinds;
    private final JsonParser parser;
    private final JsonStatistics statistics;

    /** Of the last file. It is parsed only if the file is live, and its partition is wanted. */
    private String statisticsText = "";

    /** The kind of the action at the parser, until that is parsed. */
    private @Nullable ActionKind unparsed;

    private @Nullable Action action;
    private long position;
    private long fingerprint;

    JsonActions(LogFile file, JsonParser parser, Set<ActionKind> kinds, List<StatisticsColumn> columns) {
        statistics = new JsonStatistics(columns);
        this.file = file;
        this.kinds = kinds;
        this.parser = parser;
    }

    @Override
    public @Nullable ActionKind advance() throws IOException {
        try {
            return nextWanted();
        } catch (IOException | RuntimeException e) {
            throw explain(e);
        }
    }

    @Override
    public Action action() throws IOException {
        try {
            action = unparsed == null ? action : parse(unparsed);
        } catch (IOException | RuntimeException e) {
            throw explain(e);
        }
        unparsed = null;
        return requireNonNull(action);
    }

    @Override
    public long size() {
        return ((AddFile) requireNonNull(action)).size();
    }

    private IOException explain(Exception failure) {
        if (failure instanceof StreamConstraintsException limit) {
            return file.explain(new LimitException("its JSON is too deep or too long: " + limit.getOriginalMessage()));
        } else if (!(failure instanceof JsonProcessingException || failure instanceof FormatException)) {
            return file.explain(failure);
        }
        String cause = failure instanceof FormatException ? failure.getMessage() : "the JSON is broken or cut short";
        int line = parser.currentLocation().getLineNr();
        return file.explain(new FormatException("in line " + line + ", " + cause, failure));
    }

    private @Nullable ActionKind nextWanted() throws IOException {
        if (unparsed != null) {
            parser.skipChildren();
        }
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            if (token == JsonToken.FIELD_NAME) {
                position++;
                ActionKind kind = enter(parser.currentName());
                // The fingerprint needs every add.
                action = kind == ActionKind.ADD ? add() : null;
                unparsed = action == null ? kind : null;
                if (kind != null) {
                    return kind;
                }
            } else if (token != JsonToken.START_OBJECT && token != JsonToken.END_OBJECT) {
                throw new FormatException("there is something other than an action");
            }
        }
        if (position == 0) {
            throw new FormatException("there is no action at all");
        }
        return null;
    }

    /** Moves to the value of a key, or past it if that is not wanted. */
    private @Nullable ActionKind enter(String key) throws IOException {

        ActionKind kind = switch (key) {
            case "add" -> ActionKind.ADD;
            case "remove" -> ActionKind.REMOVE;
            case "cdc" -> ActionKind.CHANGE_FILE;
            case "metaData" -> ActionKind.METADATA;
            case "protocol" -> ActionKind.PROTOCOL;
            case "sidecar" -> ActionKind.SIDECAR;
            case "commitInfo" -> ActionKind.COMMIT_INFO;
            default -> null;
        };
        if (parser.nextToken() == JsonToken.VALUE_NULL || kind == null || !kinds.contains(kind)) {
            parser.skipChildren();
            return null;
        }
        return kind;
    }

    private Action parse(ActionKind kind) throws IOException {
        return switch (kind) {
            case ADD, PARTITION_VALUES, STATISTICS -> add();
            case REMOVE -> new RemoveFile(file("a remove", 0));
            case CHANGE_FILE -> new ChangeFile(file("a cdc", -1));
            case METADATA -> Json.metadata(tree());
            case PROTOCOL -> Json.protocol(tree());
            case SIDECAR -> sidecar(tree());
            case COMMIT_INFO -> Json.commitInfo(parser);
        };
    }

    private AddFile add() throws IOException {
        AddFile add = file("an add", -1);
        fingerprint = 31 * fingerprint + add.path().hashCode();
        return add;
    }

    private AddFile file(String action, long defaultSize) throws IOException {
        String path = "";
        Map<String, @Nullable String> partitionValues = null;
        long size = defaultSize;
        boolean dataChange = true;
        long modificationTime = 0;
        DeletionVector deletionVector = null;
        Long baseRowId = null;
        Long defaultRowCommitVersion = null;
        statisticsText = "";
        expect(JsonToken.START_OBJECT);
        for (String field = Json.nextField(parser); field != null; field = Json.nextField(parser)) {
            switch (field) {
                case "path" -> path = text();
                case "partitionValues" -> partitionValues = parsePartitionValues();
                case "stats" -> statisticsText = statisticsText();
                case "size" -> size = Math.max(defaultSize, parser.getLongValue());
                case "dataChange" -> dataChange = parser.getBooleanValue();
                case "modificationTime" -> modificationTime = parser.getLongValue();
                case "deletionVector" -> deletionVector = Json.deletionVector(tree());
                case "baseRowId" -> baseRowId = parser.getLongValue();
                case "defaultRowCommitVersion" -> defaultRowCommitVersion = parser.getLongValue();
                default -> parser.skipChildren();
            }
        }
        if (path.isEmpty() || size < 0) {
            throw new FormatException(
                    action + " action has no " + (path.isEmpty() ? "path" : "valid size for " + path));
        }
        return new AddFile(
                path,
                partitionValues,
                size,
                modificationTime,
                deletionVector,
                baseRowId,
                defaultRowCommitVersion,
                dataChange);
    }

    private static Sidecar sidecar(JsonNode node) {
        return new Sidecar(Json.text(node, "path"), node.path("sizeInBytes").asLong(-1));
    }

    private @Nullable Map<String, @Nullable String> parsePartitionValues() throws IOException {
        if (!kinds.contains(ActionKind.PARTITION_VALUES)) {
            parser.skipChildren();
            return null;
        }
        expect(JsonToken.START_OBJECT);
        Map<String, @Nullable String> values = new HashMap<>();
        for (String column = parser.nextFieldName(); column != null; column = parser.nextFieldName()) {
            if (!parser.nextToken().isScalarValue()) {
                throw new FormatException("the partition value of `" + column + "` is not text");
            }
            values.put(column, parser.getValueAsString());
        }
        return values;
    }

    private String statisticsText() throws IOException {
        parser.skipChildren();
        return kinds.contains(ActionKind.STATISTICS) && parser.currentToken() == JsonToken.VALUE_STRING
                ? parser.getText()
                : "";
    }

    private String text() throws IOException {
        expect(JsonToken.VALUE_STRING);
        return parser.getText();
    }

    private JsonNode tree() throws IOException {
        return Json.MAPPER.readTree(parser);
    }

    private void expect(JsonToken token) throws IOException {
        if (parser.currentToken() != token) {
            throw new FormatException("`" + parser.currentName() + "` has the wrong JSON type");
        }
    }

    @Override
    public @Nullable Map<String, @Nullable String> partitionValues() throws IOException {
        return ((AddFile) action()).partitionValues();
    }

    @Override
    public FileStatistics statistics() {
        byte[] utf8 = statisticsText.getBytes(UTF_8);
        return statistics.parse(utf8, 0, utf8.length);
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public long fingerprint() {
        return fingerprint;
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
