package io.flinkdelta.delta.log.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddCdcFile;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.DeletionVector;
import io.flinkdelta.delta.actions.RemoveFile;
import io.flinkdelta.delta.actions.Sidecar;
import io.flinkdelta.delta.log.stats.FileStatistics;
import io.flinkdelta.delta.log.stats.JsonStatisticsParser;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Streams a commit, a log compaction or a JSON checkpoint. Each top-level key of a line counts as one entry. */
final class JsonActionReader implements ActionReader {
    private final LogFile file;
    private final Set<ActionKind> kinds;
    private final JsonParser parser;
    private final JsonStatisticsParser statistics;

    /** The current file's {@code stats} text. It is parsed only if the file is live and its partition may match. */
    private String statisticsText = "";

    /** The kind of the action at the parser's position, until that action is parsed. */
    private @Nullable ActionKind unparsed;

    private @Nullable Action action;
    private long position;
    private long fingerprint;

    JsonActionReader(LogFile file, JsonParser parser, Set<ActionKind> kinds, List<StatisticsColumn> columns) {
        statistics = new JsonStatisticsParser(columns);
        this.file = file;
        this.kinds = kinds;
        this.parser = parser;
    }

    @Override
    public @Nullable ActionKind advance() throws IOException {
        try {
            return nextWanted();
        } catch (IOException | RuntimeException e) {
            throw classify(e);
        }
    }

    @Override
    public Action action() throws IOException {
        try {
            action = unparsed == null ? action : parse(unparsed);
        } catch (IOException | RuntimeException e) {
            throw classify(e);
        }
        unparsed = null;
        return requireNonNull(action);
    }

    @Override
    public long size() {
        return ((AddFile) requireNonNull(action)).size();
    }

    private IOException classify(Exception failure) {
        if (failure instanceof StreamConstraintsException limit) {
            return file.classify(new LimitException("its JSON is too deep or too long: " + limit.getOriginalMessage()));
        } else if (!(failure instanceof JsonProcessingException || failure instanceof FormatException)) {
            return file.classify(failure);
        }
        String cause = failure instanceof FormatException ? failure.getMessage() : "the JSON is broken or cut short";
        int line = parser.currentLocation().getLineNr();
        return file.classify(new FormatException("in line " + line + ", " + cause, failure));
    }

    private @Nullable ActionKind nextWanted() throws IOException {
        if (unparsed != null) {
            parser.skipChildren();
        }
        for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
            if (token == JsonToken.FIELD_NAME) {
                position++;
                ActionKind kind = enter(parser.currentName());
                // An add is parsed at once, because the fingerprint covers every add.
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

    /**
     * Moves to the value of a key and returns its kind. If that kind was not requested, skips the value and returns
     * null.
     */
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
            case CHANGE_FILE -> new AddCdcFile(file("a cdc", -1));
            case METADATA -> LogJson.metadata(tree());
            case PROTOCOL -> LogJson.protocol(tree());
            case SIDECAR -> sidecar(tree());
            case COMMIT_INFO -> LogJson.commitInfo(parser);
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
        for (String field = LogJson.nextField(parser); field != null; field = LogJson.nextField(parser)) {
            switch (field) {
                case "path" -> path = text();
                case "partitionValues" -> partitionValues = parsePartitionValues();
                case "stats" -> statisticsText = statisticsText();
                case "size" -> size = Math.max(defaultSize, parser.getLongValue());
                case "dataChange" -> dataChange = parser.getBooleanValue();
                case "modificationTime" -> modificationTime = parser.getLongValue();
                case "deletionVector" -> deletionVector = LogJson.deletionVector(tree());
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
        return new Sidecar(LogJson.text(node, "path"), node.path("sizeInBytes").asLong(-1));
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
        return LogJson.MAPPER.readTree(parser);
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
