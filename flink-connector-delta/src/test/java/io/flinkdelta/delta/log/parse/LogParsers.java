package io.flinkdelta.delta.log.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.flinkdelta.common.types.ColumnType;
import io.flinkdelta.common.types.ColumnType.Primitive;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.types.TypeKind;
import io.flinkdelta.common.types.VariantPath;
import io.flinkdelta.delta.actions.Action;
import io.flinkdelta.delta.actions.AddFile;
import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.replay.LiveFiles;
import io.flinkdelta.delta.log.stats.JsonStatisticsParser;
import io.flinkdelta.delta.log.stats.StatisticsColumn;
import io.flinkdelta.delta.log.tail.Commit;
import io.flinkdelta.delta.log.tail.CommitActionReader;
import io.flinkdelta.delta.log.tail.LogTail;
import io.flinkdelta.delta.scan.plan.PartitionLister;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.delta.table.LogFileNames;
import io.flinkdelta.delta.table.Snapshot;
import io.flinkdelta.delta.table.TableIdentity;
import io.flinkdelta.format.parquet.reader.ParquetParser;
import io.flinkdelta.format.parquet.reader.ParquetSeeds;
import io.flinkdelta.system.fuzz.Parser;
import io.flinkdelta.system.fuzz.PartitionValueInput;
import io.flinkdelta.testing.Tables;
import io.flinkdelta.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;

/** The parsers of the log, for fuzzing. */
public final class LogParsers {
    /** The columns that the fixtures have statistics of, each in every type. */
    private static final List<StatisticsColumn> COLUMNS = Stream.of("id", "n", "s", "d", "ts", "v")
            .flatMap(name -> Stream.<ColumnType>concat(
                            PartitionValueInput.TYPES.stream(),
                            Stream.of(TypeKind.LONG, TypeKind.STRING, TypeKind.DOUBLE, TypeKind.TIMESTAMP)
                                    .map(kind ->
                                            new VariantProjection(name, VariantPath.parse(".a"), Primitive.of(kind))))
                    .map(type -> new StatisticsColumn(List.of(name), type)))
            .toList();

    private LogParsers() {}

    private static void writeFirstCommit(Path table) throws IOException {
        if (!Files.exists(Tables.logFile(table, 0, "json"))) {
            TestTable.create(table);
        }
    }

    /** Reads the input as the second commit: for a snapshot, a stream and the history. */
    public static final class OfCommit implements Parser {
        @Override
        public List<byte[]> seeds() throws IOException {
            return Parser.fixtures(".*/\\d{20}(\\.\\d{20}\\.compacted)?\\.json");
        }

        @Override
        public void parse(byte[] input, Path scratch) throws IOException {
            writeFirstCommit(scratch);
            Parser.write(Tables.logFile(scratch, 1, "json"), input);
            DeltaTable table = Tables.open(scratch);
            DeltaLog log = new DeltaLog(table.withChecksums(false));
            Snapshot snapshot = log.snapshot(1);
            ColumnComments.of(snapshot).ofField(0);
            PartitionLister partitions = new PartitionLister(table, snapshot, ZoneOffset.UTC);
            try (LiveFiles files = LiveFiles.of(table, snapshot, true, List.of())) {
                for (AddFile file = files.next(); file != null; file = files.next()) {
                    partitions.of(file);
                    files.statistics();
                }
            }
            Commit commit = new LogTail(table, new TableIdentity(0, "first-table"), 0, Long.MAX_VALUE).read(1);
            try (CommitActionReader files = commit.files(List.of())) {
                while (files.next() != null) {
                    files.statistics();
                }
            }
            log.history(snapshot).next();
        }
    }

    /** Reads the input as a checksum file and as {@code _last_checkpoint}. Neither may change the newest version. */
    public static final class OfHints implements Parser {
        @Override
        public List<byte[]> seeds() throws IOException {
            return Parser.fixtures(".*/(\\d{20}\\.crc|_last_checkpoint)");
        }

        @Override
        public void parse(byte[] input, Path scratch) throws IOException {
            writeFirstCommit(scratch);
            Parser.write(Tables.logFile(scratch, 0, "crc"), input);
            Parser.write(scratch.resolve("_delta_log/_last_checkpoint"), input);
            DeltaTable table = Tables.open(scratch);
            DeltaLog log = new DeltaLog(table);
            if (log.newestVersion() != 0 || DeltaLog.segment(table, 0).checkpoint() != null) {
                throw new AssertionError("The hint was believed");
            }
            log.snapshot(0);
        }
    }

    /** It opens no sidecar. */
    public static final class OfCheckpoint implements Parser {
        @Override
        public List<byte[]> seeds() throws IOException {
            List<byte[]> seeds = new ArrayList<>();
            for (byte[] file : Parser.fixtures(".*/_delta_log/.*\\.parquet")) {
                seeds.add(ParquetSeeds.unprotected(file));
            }
            return seeds;
        }

        @Override
        public void parse(byte[] input, Path scratch) throws IOException {
            Parser.write(Tables.logFile(scratch, 0, "checkpoint.parquet"), input);
            LogFile file = LogFile.checkpoint(Tables.open(scratch), LogFileNames.checkpoint(0), input.length);
            StatisticsColumn column = new StatisticsColumn(List.of("id"), Primitive.of(TypeKind.LONG));
            try (ActionReader actions = file.open(EnumSet.allOf(ActionKind.class), List.of(column))) {
                for (Action action;
                        actions.position() < ParquetParser.MOST_ROWS && (action = actions.next()) != null; ) {
                    if (action instanceof AddFile) {
                        actions.statistics();
                    }
                }
            }
        }
    }

    /** Statistics only save work, so no input may cause an error. */
    public static final class OfStatistics implements Parser {
        private final JsonStatisticsParser statistics = new JsonStatisticsParser(COLUMNS);

        @Override
        public List<byte[]> seeds() throws IOException {
            return Parser.inCommits("stats")
                    .map(text -> text.asText().getBytes(UTF_8))
                    .toList();
        }

        @Override
        public void parse(byte[] input, Path scratch) {
            try {
                statistics.parse(input, 0, input.length);
            } catch (RuntimeException e) {
                throw new AssertionError(e);
            }
        }
    }
}
