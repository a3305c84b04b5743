package io.flinkdelta.delta.log.discovery;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.error.LimitException;
import io.flinkdelta.delta.log.parse.LogFile;
import io.flinkdelta.delta.log.parse.LogJson;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/** Iterates over the {@code commitInfo} of each commit, the newest first. Owned by one thread. */
@Internal
public final class CommitHistory {
    private final LogFileIndex index;
    private final CommitTimes times;
    private final Iterator<Long> versions;

    /**
     * A commit's {@code commitInfo}. The protocol lets writers put anything there, so all values are text.
     *
     * @param time the commit time that time travel uses
     */
    public record Entry(
            long version,
            Instant time,
            Map<String, String> fields,
            Map<String, String> parameters,
            Map<String, String> metrics) {}

    public CommitHistory(LogFileIndex index, Snapshot upTo) throws IOException {
        this.index = index;
        times = new CommitTimes(index, upTo);
        versions = index.listing()
                .commits()
                .headMap(upTo.version(), true)
                .descendingKeySet()
                .iterator();
    }

    /** Returns null after the oldest. */
    public @Nullable Entry next() throws IOException {
        if (!versions.hasNext()) {
            return null;
        }
        long version = versions.next();
        JsonNode info = info(LogFile.commit(index.table(), version, index.commit(version)));
        return new Entry(
                version,
                times.of(version),
                texts(info),
                texts(info.path("operationParameters")),
                texts(info.path("operationMetrics")));
    }

    private JsonNode info(LogFile commit) throws IOException {
        try (JsonParser parser = commit.openJson()) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.FIELD_NAME) {
                    boolean isInfo = parser.currentName().equals("commitInfo");
                    if (parser.nextToken() == JsonToken.START_OBJECT && isInfo) {
                        return LogJson.MAPPER.readTree(parser);
                    }
                    parser.skipChildren();
                }
            }
            return LogJson.MAPPER.createObjectNode();
        } catch (JsonProcessingException e) {
            throw commit.classify(new FormatException("the JSON is broken or cut short", e));
        } catch (IOException | LimitException e) {
            throw commit.classify(e);
        }
    }

    private static Map<String, String> texts(JsonNode object) {
        Map<String, String> texts = new LinkedHashMap<>();
        object.forEachEntry((name, value) -> {
            if (!value.isNull()) {
                texts.put(name, value.isValueNode() ? value.asText() : value.toString());
            }
        });
        return texts;
    }
}
