package io.flinkdelta.delta.log.replay;

import io.flinkdelta.common.error.DeltaReadException;
import io.flinkdelta.common.error.FormatException;
import io.flinkdelta.common.types.ColumnType.Struct;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.common.types.NameIndex;
import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import io.flinkdelta.delta.log.discovery.LogFileIndex;
import io.flinkdelta.delta.log.discovery.LogSegment;
import io.flinkdelta.delta.log.discovery.SegmentFinder;
import io.flinkdelta.delta.log.parse.ActionKind;
import io.flinkdelta.delta.log.parse.ActionReader;
import io.flinkdelta.delta.log.parse.ChecksumFile;
import io.flinkdelta.delta.log.parse.LogFile;
import io.flinkdelta.delta.log.parse.LogFileQueue;
import io.flinkdelta.delta.log.parse.SchemaParser;
import io.flinkdelta.delta.table.ReaderFeatures;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Loads a version's metadata and protocol: from its checksum file, or else by replay. */
@Internal
public final class SnapshotLoader {
    private static final Logger LOG = LoggerFactory.getLogger(SnapshotLoader.class);

    private final LogFileIndex index;

    public SnapshotLoader(LogFileIndex index) {
        this.index = index;
    }

    /** Returns null if the checksum file is missing or unusable. */
    public @Nullable Snapshot fromChecksum(long version, @Nullable ChecksumFile checksum) {
        try {
            return checksum == null ? null : snapshot(version, checksum.metadata(), checksum.protocol(), checksum);
        } catch (FormatException e) {
            LOG.info("Replaying {}, because in checksum {} {}", index.table().logFolder(), version, e.getMessage());
            return null;
        }
    }

    /** Reads the log from the newest file back, and stops as soon as it has both actions. */
    public Snapshot fromReplay(long version) throws IOException {
        LogSegment segment = new SegmentFinder(index).find(version);
        Set<Long> unreadable = new HashSet<>();
        while (true) {
            Search search = new Search();
            try {
                search.run(segment);
                return of(version, search.metadata, search.protocol);
            } catch (DeltaReadException e) {
                if (!search.isInCheckpoint || search.lacking.isEmpty()) {
                    throw e;
                }
                unreadable.addAll(segment.checkpointsTried());
                segment = new SegmentFinder(index, unreadable).findFallback(version, e);
            }
        }
    }

    /** One search of a segment for its newest metadata and protocol. */
    private final class Search {
        final Set<ActionKind> lacking = EnumSet.of(ActionKind.METADATA, ActionKind.PROTOCOL);

        @Nullable Metadata metadata;

        @Nullable Protocol protocol;

        boolean isInCheckpoint;

        void run(LogSegment segment) throws IOException {
            try (LogFileQueue files = new LogFileQueue(index.table(), segment.files(index.table()), List.of())) {
                for (LogFile file = files.peek(); file != null && !lacking.isEmpty(); file = files.peek()) {
                    isInCheckpoint = !file.isCommitOrCompaction();
                    Set<ActionKind> wanted = EnumSet.copyOf(lacking);
                    try (ActionReader actions = files.open(wanted)) {
                        read(actions, wanted);
                    }
                }
            }
        }

        /** Reads a commit to its end, because the last action of each kind wins. */
        private void read(ActionReader actions, Set<ActionKind> wanted) throws IOException {
            ActionKind kind;
            while (!(isInCheckpoint && lacking.isEmpty()) && (kind = actions.advance()) != null) {
                Action action = wanted.contains(kind) ? actions.action() : null;
                metadata = action instanceof Metadata found ? found : metadata;
                protocol = action instanceof Protocol found ? found : protocol;
                lacking.remove(kind);
            }
        }
    }

    /** Builds a snapshot. Fails if either action is missing, or this connector cannot read the version. */
    public Snapshot of(long version, @Nullable Metadata metadata, @Nullable Protocol protocol) {
        try {
            if (metadata == null || protocol == null) {
                throw new FormatException("the log has no " + (metadata == null ? "metaData" : "protocol") + " action");
            }
            return snapshot(version, metadata, protocol, null);
        } catch (FormatException e) {
            throw index.table()
                    .error(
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
        NameIndex<Field> columns = new NameIndex<>(schema.fields(), Field::name);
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
