package io.flinkdelta.flink.catalog.system;

import static org.apache.flink.table.api.DataTypes.ARRAY;
import static org.apache.flink.table.api.DataTypes.BIGINT;
import static org.apache.flink.table.api.DataTypes.BOOLEAN;
import static org.apache.flink.table.api.DataTypes.FIELD;
import static org.apache.flink.table.api.DataTypes.INT;
import static org.apache.flink.table.api.DataTypes.MAP;
import static org.apache.flink.table.api.DataTypes.ROW;
import static org.apache.flink.table.api.DataTypes.STRING;
import static org.apache.flink.table.api.DataTypes.TIMESTAMP_LTZ;

import io.flinkdelta.common.types.Constant;
import io.flinkdelta.common.types.Field;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.actions.Metadata;
import io.flinkdelta.delta.actions.Protocol;
import io.flinkdelta.delta.log.discovery.CommitHistory;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.scan.TableSnapshot;
import io.flinkdelta.delta.scan.plan.PartitionLister;
import io.flinkdelta.delta.table.FileTotals;
import io.flinkdelta.delta.table.Snapshot;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.DataType;
import org.apache.flink.types.Row;

/**
 * The system tables, which describe a table's log. Their columns are public API, and new ones are added only at the
 * end.
 */
@Internal
public enum SystemTable {
    HISTORY {
        @Override
        public DataType type() {
            return ROW(
                    FIELD("version", BIGINT()),
                    FIELD("commit_time", TIMESTAMP_LTZ(3)),
                    FIELD("operation", STRING()),
                    FIELD("operation_parameters", MAP(STRING(), STRING())),
                    FIELD("operation_metrics", MAP(STRING(), STRING())),
                    FIELD("user_name", STRING()),
                    FIELD("user_metadata", STRING()),
                    FIELD("engine_info", STRING()),
                    FIELD("is_blind_append", BOOLEAN()));
        }

        @Override
        void read(TableSnapshot named, long limit, Consumer<Row> rows) throws IOException {
            CommitHistory history = named.log().history(named.snapshot());
            CommitHistory.Entry commit;
            for (long count = 0; count < limit && (commit = history.next()) != null; count++) {
                Map<String, String> fields = commit.fields();
                rows.accept(Row.of(
                        commit.version(),
                        commit.time(),
                        fields.get("operation"),
                        commit.parameters(),
                        commit.metrics(),
                        fields.get("userName"),
                        fields.get("userMetadata"),
                        fields.getOrDefault("engineInfo", fields.get("clientVersion")),
                        fields.containsKey("isBlindAppend") ? Boolean.valueOf(fields.get("isBlindAppend")) : null));
            }
        }
    },

    FILES {
        @Override
        public DataType type() {
            return ROW(
                    FIELD("path", STRING()),
                    FIELD("partition_values", MAP(STRING(), STRING())),
                    FIELD("size_in_bytes", BIGINT()),
                    FIELD("modification_time", TIMESTAMP_LTZ(3)),
                    FIELD("num_rows", BIGINT()),
                    FIELD("num_deleted_rows", BIGINT()));
        }

        @Override
        void read(TableSnapshot named, long limit, Consumer<Row> rows) throws IOException {
            // The values are shown as the log spells them, so any zone serves.
            PartitionLister partitions = new PartitionLister(named.table(), named.snapshot(), ZoneOffset.UTC);
            try (LiveFiles files = LiveFiles.of(named.table(), named.snapshot(), true, List.of())) {
                AddFile file;
                for (long count = 0; count < limit && (file = files.next()) != null; count++) {
                    rows.accept(Row.of(
                            named.table().root().resolve(file.path()).toUriString(),
                            partitions.of(file),
                            file.size(),
                            Instant.ofEpochMilli(file.modificationTime()),
                            files.statistics().liveRows(file),
                            file.deletionVector() == null
                                    ? 0L
                                    : file.deletionVector().cardinality()));
                }
            }
        }
    },

    PARTITIONS {
        @Override
        public DataType type() {
            return ROW(
                    FIELD("partition_values", MAP(STRING(), STRING())),
                    FIELD("num_files", BIGINT()),
                    FIELD("size_in_bytes", BIGINT()),
                    FIELD("modification_time", TIMESTAMP_LTZ(3)),
                    FIELD("num_rows", BIGINT()),
                    FIELD("num_deleted_rows", BIGINT()));
        }

        @Override
        void read(TableSnapshot named, long limit, Consumer<Row> rows) throws IOException {
            PartitionLister lister = new PartitionLister(named.table(), named.snapshot(), ZoneOffset.UTC);
            Map<List<Constant>, PartitionTotals> partitions = lister.newSortedMap();
            try (LiveFiles files = LiveFiles.of(named.table(), named.snapshot(), true, List.of())) {
                for (AddFile file = files.next(); file != null; file = files.next()) {
                    AddFile first = file;
                    partitions
                            .computeIfAbsent(lister.parse(file), unused -> new PartitionTotals(lister.of(first)))
                            .add(file, files.statistics().liveRows(file));
                }
            }
            partitions.values().stream()
                    .limit(limit)
                    .map(PartitionTotals::toRow)
                    .forEach(rows);
        }
    },

    DETAILS {
        @Override
        public DataType type() {
            return ROW(
                    FIELD("location", STRING()),
                    FIELD("id", STRING()),
                    FIELD("name", STRING()),
                    FIELD("description", STRING()),
                    FIELD("created_time", TIMESTAMP_LTZ(3)),
                    FIELD("version", BIGINT()),
                    FIELD("commit_time", TIMESTAMP_LTZ(3)),
                    FIELD("partition_columns", ARRAY(STRING())),
                    FIELD("num_files", BIGINT()),
                    FIELD("size_in_bytes", BIGINT()),
                    FIELD("properties", MAP(STRING(), STRING())),
                    FIELD("min_reader_version", INT()),
                    FIELD("min_writer_version", INT()),
                    FIELD("features", ARRAY(STRING())));
        }

        @Override
        void read(TableSnapshot named, long limit, Consumer<Row> rows) throws IOException {
            Snapshot snapshot = named.snapshot();
            Metadata.Description label = snapshot.metadata().description();
            Protocol protocol = snapshot.protocol();
            FileTotals totals = snapshot.totals() != null ? snapshot.totals() : addUp(named);
            rows.accept(Row.of(
                    named.table().root().toString(),
                    snapshot.metadata().id(),
                    label.name().isEmpty() ? null : label.name(),
                    label.comment().isEmpty() ? null : label.comment(),
                    label.createdTime() == null ? null : Instant.ofEpochMilli(label.createdTime()),
                    snapshot.version(),
                    named.log().hasCommit(snapshot.version())
                            ? named.log().times(snapshot).of(snapshot.version())
                            : null,
                    snapshot.partitionColumns().stream().map(Field::name).toArray(String[]::new),
                    totals.files(),
                    totals.bytes(),
                    new TreeMap<>(snapshot.metadata().configuration()),
                    protocol.minReaderVersion(),
                    protocol.minWriterVersion(),
                    Stream.concat(protocol.readerFeatures().stream(), protocol.writerFeatures().stream())
                            .distinct()
                            .sorted()
                            .toArray(String[]::new)));
        }

        private static FileTotals addUp(TableSnapshot named) throws IOException {
            FileTotals totals = FileTotals.NONE;
            try (LiveFiles files = LiveFiles.of(named.table(), named.snapshot(), false, null)) {
                for (AddFile file = files.next(); file != null; file = files.next()) {
                    totals = totals.plus(file.size(), null);
                }
            }
            return totals;
        }
    };

    /** The option through which the catalog tells its factory that a table is a system table. */
    public static final String OPTION = "system-table";

    public static SystemTable withKey(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    public String key() {
        return name().toLowerCase(Locale.ROOT);
    }

    public abstract DataType type();

    /** Passes the rows to the consumer. It may stop after {@code limit} rows. */
    abstract void read(TableSnapshot named, long limit, Consumer<Row> rows) throws IOException;
}
