package io.flinkdelta.system.differential;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.flinkdelta.delta.log.DeltaLog;
import io.flinkdelta.delta.log.discovery.CommitTimes;
import io.flinkdelta.delta.scan.spec.OnChange;
import io.flinkdelta.delta.scan.spec.ScanEnd;
import io.flinkdelta.delta.scan.spec.ScanSpec;
import io.flinkdelta.delta.scan.spec.ScanStart;
import io.flinkdelta.delta.table.DeltaTable;
import io.flinkdelta.testing.KernelOracle;
import io.flinkdelta.testing.LocalJob;
import io.flinkdelta.testing.Scans;
import io.flinkdelta.testing.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares random histories with Delta Kernel's reading of them. {@code -Phistories} runs more. */
class DifferentialTest {
    private static final int LAST = 12;

    @TempDir
    Path folder;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("histories", 8));
    }

    private Map<List<Object>, Long> read(long version) throws IOException {
        return Scans.rows(folder, version).stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void everyVersionEqualsKernels(long seed) throws IOException {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        RandomHistory history = new RandomHistory(folder, random);
        List<Map<List<Object>, Long>> expected = new ArrayList<>(List.of(KernelOracle.counts(folder, 0)));
        while (history.version() < LAST) {
            history.advance();
            expected.add(KernelOracle.counts(folder, history.version()));
            assertThat(read(history.version()))
                    .as("version %d, as the newest", history.version())
                    .isEqualTo(expected.get(expected.size() - 1));
        }
        DeltaTable table = Tables.open(folder);
        ScanSpec changes = Scans.stream(
                table,
                new ScanStart.WithSnapshot(random.nextInt(LAST)),
                ScanEnd.atVersion(LAST),
                OnChange.CHANGELOG,
                false);
        LocalJob stream =
                new LocalJob(changes, new DeltaLog(table).snapshot(LAST).schema());

        assertThat(expected.get(0)).isNotEmpty();
        assertThat(stream.resume(Assertions::fail).net())
                .as("the sum of the changes")
                .isEqualTo(expected.get(LAST));
        assertTimesRise(table);

        history.addCompactions();
        long oldest = random.nextBoolean() ? 0 : history.checkpoint();
        cleanBefore(oldest);
        for (long version = oldest; version <= LAST; version++) {
            assertThat(read(version))
                    .as("version %d, of %d to %d", version, oldest, LAST)
                    .isEqualTo(expected.get((int) version));
        }
    }

    /** Each commit counts as made at its file's time, but at least 1 ms after its predecessor. */
    private void assertTimesRise(DeltaTable table) throws IOException {
        DeltaLog log = new DeltaLog(table);
        CommitTimes times = log.times(log.snapshot(LAST));
        Instant time = Instant.MIN;
        for (long version = 0; version <= LAST; version++) {
            Instant ofFile = Files.getLastModifiedTime(Tables.logFile(folder, version, "json"))
                    .toInstant();
            time = ofFile.isAfter(time) ? ofFile : time.plusMillis(1);
            assertThat(times.lastAtOrBefore(time)).isEqualTo(version);
            assertThat(times.firstAtOrAfter(time)).isEqualTo(version);
        }
    }

    /** The newest version is read whole where a checkpoint covers the gap, and is refused elsewhere. */
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void aGapNeverGivesAnOlderVersion(long seed) throws IOException {
        Random random = new Random(new SplittableRandom(~seed).nextLong());
        RandomHistory history = new RandomHistory(folder, random);
        Path hint = folder.resolve("_delta_log/_last_checkpoint");
        byte[] oldHint = null;
        while (history.version() < 2 * LAST) {
            history.advance();
            oldHint = oldHint == null && Files.exists(hint) ? Files.readAllBytes(hint) : oldHint;
        }
        Map<List<Object>, Long> expected = KernelOracle.counts(folder, history.version());
        long first = random.nextLong(1, LAST);
        long last = random.nextLong(first, history.version());
        for (long version = first; version <= last; version++) {
            Files.delete(Tables.logFile(folder, version, "json"));
        }
        if (oldHint != null) {
            Files.write(hint, oldHint);
        }

        assertThat(new DeltaLog(Tables.open(folder)).newestVersion()).isEqualTo(history.version());
        if (history.checkpoint() >= last) {
            assertThat(read(history.version())).isEqualTo(expected);
        } else {
            assertThatThrownBy(() -> read(history.version())).hasMessageContainingAll("gap", String.valueOf(last));
        }
    }

    private void cleanBefore(long version) throws IOException {
        String first = Tables.logFile(folder, version, "").getFileName().toString();
        try (Stream<Path> files = Files.list(folder.resolve("_delta_log"))) {
            for (Path file : files.filter(each -> each.getFileName().toString().compareTo(first) < 0)
                    .toList()) {
                Files.delete(file);
            }
        }
    }
}
