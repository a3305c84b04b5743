package io.flinkdelta.log;

import io.flinkdelta.model.Action;
import io.flinkdelta.model.ColumnType.Struct;
import io.flinkdelta.model.DeltaReadException;
import io.flinkdelta.model.Field;
import io.flinkdelta.model.FormatException;
import io.flinkdelta.model.Metadata;
import io.flinkdelta.model.Names;
import io.flinkdelta.model.Protocol;
import io.flinkdelta.model.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads a version's metadata and protocol: from its checksum file, or else by replay. */
final class SnapshotLoader {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotLoader.class);

    private final LogIndex index;

    SnapshotLoader(LogIndex index) {
        this.index = index;
    }

    /** Returns null when the checksum file does not serve. */
    @Nullable Snapshot fromChecksum(long version) {
        ChecksumFile checksum = ChecksumFile.read(index.folder(), version);
        try {
            return checksum == null ? null : snapshot(version, checksum.metadata(), checksum.protocol(), checksum);
        } catch (FormatException e) {
            LOG.info("Replaying {}, because in checksum {} {}", index.folder(), version, e.getMessage());
            return null;
        }
    }

    /** Reads the log from the newest file back, and stops as soon as it has both actions. */
    Snapshot byReplay(long version) throws IOException {
        Metadata metadata = null;
        Protocol protocol = null;
        List<LogFile> segment = new SegmentFinder(index).find(version).files(index.table());
        Set<ActionKind> lacking = EnumSet.of(ActionKind.METADATA, ActionKind.PROTOCOL);
        try (LogFileQueue files = new LogFileQueue(index.table(), segment, List.of())) {
            for (LogFile file = files.peek(); file != null && !lacking.isEmpty(); file = files.peek()) {
                Set<ActionKind> wanted = EnumSet.copyOf(lacking);
                try (ActionReader actions = files.open(wanted)) {
                    // A commit is read to its end: should it hold two, the later one counts.
                    ActionKind kind;
                    while ((file.isTail() || !lacking.isEmpty()) && (kind = actions.advance()) != null) {
                        Action action = wanted.contains(kind) ? actions.action() : null;
                        metadata = action instanceof Metadata found ? found : metadata;
                        protocol = action instanceof Protocol found ? found : protocol;
                        lacking.remove(kind);
                    }
                }
            }
        }

        return of(version, metadata, protocol);
    }

    /** Fails unless the version has both actions, and can be read. */
    Snapshot of(long version, @Nullable Metadata metadata, @Nullable Protocol protocol) {
        try {
            if (metadata == null || protocol == null) {
                throw new FormatException("the log has no " + (metadata == null ? "metaData" : "protocol") + " action");
            }
            return snapshot(version, metadata, protocol, null);
        } catch (FormatException e) {
            throw new DeltaReadException(
                    index.table().toString(),
                    "In version %d, %s. Repair the log, or read another version with 'scan.version'."
                            .formatted(version, e.getMessage()),
                    e);
        }
    }

    private Snapshot snapshot(long version, Metadata metadata, Protocol protocol, @Nullable ChecksumFile checksum) {
        ReaderFeatures.check(index.table(), version, protocol);
        if (!metadata.format().isEmpty() && !metadata.format().equalsIgnoreCase("parquet")) {
            throw new FormatException("the data files are " + metadata.format() + ", not Parquet");
        }
        Struct schema = SchemaParser.parse(metadata, protocol);
        Names<Field> columns = new Names<>(schema.fields(), Field::name);
        List<Field> partitionColumns = new ArrayList<>();
        for (String name : metadata.partitionColumns()) {
            Field column = columns.find(name);
            if (column == null) {
                throw new FormatException("the partition column `" + name + "` is not in the schema");
            }
            partitionColumns.add(column);
        }
        return new Snapshot(
                version,
                metadata,
                protocol,
                schema,
                partitionColumns,
                checksum == null ? null : checksum.inCommitTimestamp(),
                checksum == null ? null : checksum.totals());
    }
}
