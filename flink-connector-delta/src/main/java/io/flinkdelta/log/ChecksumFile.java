package io.flinkdelta.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.Metadata;
import io.flinkdelta.model.Protocol;
import io.flinkdelta.model.Totals;
import io.flinkdelta.storage.DeltaTable;
import io.flinkdelta.storage.FileIO;
import io.flinkdelta.storage.Location;
import io.flinkdelta.storage.LogNames;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What planning takes from a version's {@code .crc} file. */
record ChecksumFile(
        Metadata metadata,
        Protocol protocol,
        @Nullable Long inCommitTimestamp,
        @Nullable Totals totals) {
    private static final Logger LOG = LoggerFactory.getLogger(ChecksumFile.class);

    /** Writers list the files of small tables only. A longer list is not worth parsing for an estimate. */
    private static final int MOST_FILES = 1000;

    /** Returns null when the file is missing, incomplete or corrupt. */
    static @Nullable ChecksumFile read(DeltaTable table, long version) {
        Location file = table.logFolder().child(LogNames.checksum(version));
        try (JsonParser parser = Json.parse(table.io().openStream(file, FileIO.UNKNOWN_SIZE))) {
            return parse(parser);
        } catch (FileNotFoundException e) {
            return null;
        } catch (IOException | FormatException e) {
            LOG.info("Replaying the log, because {} is unusable: {}", file, FormatException.clause(e));
            return null;
        }
    }

    /** Streams, because {@code allFiles} can be large, and to the end, to notice a cut file. */
    private static ChecksumFile parse(JsonParser parser) throws IOException {
        Metadata metadata = null;
        Protocol protocol = null;
        Long inCommitTimestamp = null;
        Long sizeInBytes = null;
        Long files = null;
        Totals listed = null;
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            throw new FormatException("it is not a JSON object");
        }
        for (String field = Json.nextField(parser); field != null; field = Json.nextField(parser)) {
            switch (field) {
                case "metadata" -> metadata = Json.metadata(Json.MAPPER.readTree(parser));
                case "protocol" -> protocol = Json.protocol(Json.MAPPER.readTree(parser));
                case "inCommitTimestampOpt" -> inCommitTimestamp = parser.getLongValue();
                case "tableSizeBytes" -> sizeInBytes = Json.count(parser);
                case "numFiles" -> files = Json.count(parser);
                case "allFiles" -> listed = addUp(parser);
                default -> parser.skipChildren();
            }
        }
        if (metadata == null || protocol == null) {
            throw new FormatException("it lacks the metadata or the protocol");
        }
        Totals totals = files == null || sizeInBytes == null
                ? null
                : new Totals(files, sizeInBytes, listed != null && listed.files() == files ? listed.rows() : null);
        return new ChecksumFile(metadata, protocol, inCommitTimestamp, totals);
    }

    private static @Nullable Totals addUp(JsonParser parser) throws IOException {
        if (parser.currentToken() != JsonToken.START_ARRAY) {
            parser.skipChildren();
            return null;
        }
        JsonStatistics statistics = new JsonStatistics(List.of());
        Totals totals = Totals.NONE;
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (totals.files() == MOST_FILES) {
                parser.skipChildren();
                continue;
            }
            JsonNode add = Json.MAPPER.readTree(parser);
            byte[] text = add.path("stats").asText("").getBytes(UTF_8);
            long deleted = add.path("deletionVector").path("cardinality").asLong(0);
            totals = totals.plus(
                    add.path("size").asLong(0),
                    statistics.parse(text, 0, text.length).liveRows(deleted));
        }
        return totals;
    }
}
