package io.flinkdelta.log;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.Metadata;
import io.flinkdelta.model.Protocol;
import io.flinkdelta.storage.Location;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What planning takes from a version's {@code .crc} file. */
record ChecksumFile(
        Metadata metadata,
        Protocol protocol,
        @Nullable Long inCommitTimestamp,
        @Nullable Long sizeInBytes) {
    private static final Logger LOG = LoggerFactory.getLogger(ChecksumFile.class);

    /** Returns null when the file is missing, incomplete or corrupt. */
    static @Nullable ChecksumFile read(Location folder, long version) {
        Location file = folder.child(LogNames.checksum(version));
        try (JsonParser parser = Json.open(file)) {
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
        if (parser.nextToken() != JsonToken.START_OBJECT) {
            throw new FormatException("it is not a JSON object");
        }
        for (String field = Json.nextField(parser); field != null; field = Json.nextField(parser)) {
            switch (field) {
                case "metadata" -> metadata = Json.metadata(Json.MAPPER.readTree(parser));
                case "protocol" -> protocol = Json.protocol(Json.MAPPER.readTree(parser));
                case "inCommitTimestampOpt" -> inCommitTimestamp = parser.getLongValue();
                case "tableSizeBytes" -> sizeInBytes = Json.count(parser);
                default -> parser.skipChildren();
            }
        }
        if (metadata == null || protocol == null) {
            throw new FormatException("it lacks the metadata or the protocol");
        }
        return new ChecksumFile(metadata, protocol, inCommitTimestamp, sizeInBytes);
    }
}
