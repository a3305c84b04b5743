package io.flinkdelta.delta.log.discovery;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.FileInfo;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.delta.log.parse.LogJson;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.LogFileNames;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The contents of {@code _last_checkpoint}. It is only a hint, so the files that it names are checked before use.
 *
 * @param parts the number of files of a multi-part checkpoint, and otherwise 1
 * @param v2Name the file name of a checkpoint that is named by a UUID
 * @param actions the number of actions in the checkpoint, or 0 if unknown
 */
@Internal
public record LastCheckpoint(
        long version, int parts, @Nullable String v2Name, long actions) {
    private static final Logger LOG = LoggerFactory.getLogger(LastCheckpoint.class);

    /** Returns null when the file is absent or unusable. */
    static @Nullable LastCheckpoint read(DeltaTable table) {
        Location file = table.logFolder().child(LogFileNames.LAST_CHECKPOINT);
        try (JsonParser parser = LogJson.parse(table.io().openStream(file, FileIO.UNKNOWN_SIZE))) {
            JsonNode hint = LogJson.MAPPER.readTree(parser);
            Long version = hint == null ? null : LogJson.optionalLong(hint, "version");
            if (hint == null || version == null || version < 0) {
                throw new FormatException("it names no version");
            }
            String v2Path = hint.path("v2Checkpoint").path("path").asText("");
            String v2Name = v2Path.substring(v2Path.lastIndexOf('/') + 1);
            Matcher v2 = LogFileNames.WHOLE_CHECKPOINT.matcher(v2Name);
            return new LastCheckpoint(
                    version,
                    Math.max(1, hint.path("parts").asInt(1)),
                    v2.matches() && Long.parseLong(v2.group(1)) == version ? v2Name : null,
                    hint.path("size").asLong(0));
        } catch (FileNotFoundException e) {
            return null;
        } catch (IOException | FormatException e) {
            LOG.warn("Listing the log, because {} is unusable: {}", file, FormatException.describe(e));
            return null;
        }
    }

    /** Returns the named checkpoint, or null if any of its files is missing or empty. */
    LogSegment.@Nullable Checkpoint find(LogFileIndex index) throws IOException {
        List<LogSegment.Part> found = new ArrayList<>();
        int count = v2Name != null ? 1 : parts;
        while (found.size() < count) {
            List<String> names = IntStream.rangeClosed(found.size() + 1, count)
                    .limit(index.concurrency())
                    .mapToObj(this::name)
                    .toList();
            for (Optional<FileInfo> file : index.status(names)) {
                if (file.isEmpty() || file.get().size() == 0) {
                    return null;
                }
                found.add(new LogSegment.Part(file.get().name(), file.get().size()));
            }
        }

        return new LogSegment.Checkpoint(version, found);
    }

    private String name(int part) {
        if (v2Name != null) {
            return v2Name;
        }
        return parts == 1 ? LogFileNames.checkpoint(version) : LogFileNames.checkpointPart(version, part, parts);
    }
}
