package io.flinkdelta.delta.log.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.io.FileIO;
import io.flinkdelta.common.io.Location;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import io.flinkdelta.delta.log.stats.JsonStatisticsParser;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.FileTotals;
import io.flinkdelta.delta.table.LogFileNames;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The parts of a version's {@code .crc} file that planning uses. */
@Internal
public record ChecksumFile(
        Metadata metadata,
        Protocol protocol,
        @Nullable Long inCommitTimestamp,
        @Nullable FileTotals totals) {
    private static final Logger LOG = LoggerFactory.getLogger(ChecksumFile.class);

    /** Writers fill {@code allFiles} only for small tables. A longer list is not worth parsing for an estimate. */
    private static final int MAX_FILES = 1000;

    /** Returns null when the file is missing, incomplete or corrupt. */
    public static @Nullable ChecksumFile read(DeltaTable table, long version) {
        Location file = table.logFolder().child(LogFileNames.checksum(version));
        try (JsonParser parser = LogJson.parse(table.io().openStream(file, FileIO.UNKNOWN_SIZE))) {
            return parse(parser);
        } catch (FileNotFoundException e) {
            return null;
        } catch (IOException | FormatException e) {
            LOG.info("Replaying the log, because {} is unusable: {}", file, FormatException.describe(e));
            return null;
        }
    }

    /**
     * Streams the file, because {@code allFiles} can be large. It reads to the end, so that a truncated file is
     * noticed.
     */
    private static ChecksumFile parse(JsonParser parser) throws IOException {
        Metadata metadata = null;
        Protocol protocol = null;
        Long inCommitTimestamp = null;
        Long sizeInBytes = null;
        Long files = null;
        FileTotals listed = null;
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            throw new FormatException("it is not a JSON object");
        }
        for (String field = LogJson.nextField(parser); field != null; field = LogJson.nextField(parser)) {
            switch (field) {
                case "metadata" -> metadata = LogJson.metadata(LogJson.MAPPER.readTree(parser));
                case "protocol" -> protocol = LogJson.protocol(LogJson.MAPPER.readTree(parser));
                case "inCommitTimestampOpt" -> inCommitTimestamp = parser.getLongValue();
                case "tableSizeBytes" -> sizeInBytes = LogJson.count(parser);
                case "numFiles" -> files = LogJson.count(parser);
                case "allFiles" -> listed = sumFiles(parser);
                default -> parser.skipChildren();
            }
        }
        if (metadata == null || protocol == null) {
            throw new FormatException("it lacks the metadata or the protocol");
        }
        FileTotals totals = files == null || sizeInBytes == null
                ? null
                : new FileTotals(files, sizeInBytes, listed != null && listed.files() == files ? listed.rows() : null);
        return new ChecksumFile(metadata, protocol, inCommitTimestamp, totals);
    }

    private static @Nullable FileTotals sumFiles(JsonParser parser) throws IOException {
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            parser.skipChildren();
            return null;
        }
        JsonStatisticsParser statistics = new JsonStatisticsParser(List.of());
        FileTotals totals = FileTotals.NONE;
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (totals.files() == MAX_FILES) {
                parser.skipChildren();
                continue;
            }
            JsonNode add = LogJson.MAPPER.readTree(parser);
            byte[] text = add.path("stats").asText("").getBytes(UTF_8);
            long deleted = add.path("deletionVector").path("cardinality").asLong(0);
            totals = totals.plus(
                    add.path("size").asLong(0),
                    statistics.parse(text, 0, text.length).liveRows(deleted));
        }
        return totals;
    }
}
