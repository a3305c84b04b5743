package io.flinkdelta.flink.source.changelog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.event.WatermarkEvent;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.IntType;
import org.apache.flink.types.RowKind;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every row has the same hash here, as if their keys collided. */
class NetChangesOperatorTest {
    private static final ChangelogLayout LAYOUT =
            new ChangelogLayout(List.of(new IntType(), new IntType()), List.of(0), true, null, null);

    private KeyedOneInputStreamOperatorTestHarness<Integer, RowData, RowData> harness;
    private final NetChangesOperator operator = new NetChangesOperator(LAYOUT);

    @BeforeEach
    void open() throws Exception {
        harness = new KeyedOneInputStreamOperatorTestHarness<>(operator, LAYOUT.keyHashSelector(), Types.INT);
        harness.setup(LAYOUT.producedType().toRowSerializer());
        harness.open();
    }

    @AfterEach
    void close() throws Exception {
        harness.close();
    }

    private void send(RowKind kind, int key, int value, long version) throws Exception {
        RowData row = GenericRowData.ofKind(kind, key, value, version, 0);
        harness.processElement(new StreamRecord<>(
                LAYOUT.taggedType().toRowSerializer().toBinaryRow(row).copy()));
    }

    private void mark(long version) throws Exception {
        operator.processWatermark(new WatermarkEvent(VersionWatermark.of(version), false));
    }

    private List<String> emitted() {
        return harness.extractOutputValues().stream().map(Object::toString).toList();
    }

    @Test
    void versionsComeOutInOrderAndEachKeyOnItsOwn() throws Exception {
        send(RowKind.DELETE, 1, 11, 2);
        send(RowKind.INSERT, 2, 20, 2);
        send(RowKind.INSERT, 1, 11, 1);
        send(RowKind.DELETE, 1, 10, 1);
        send(RowKind.INSERT, 3, 30, 1);
        send(RowKind.DELETE, 3, 30, 1);

        mark(1);
        assertThat(emitted()).containsExactly("-U(1,10)", "+U(1,11)");
        mark(2);
        assertThat(emitted().subList(2, 4)).containsExactlyInAnyOrder("-D(1,11)", "+I(2,20)");
        assertThat(harness.numEventTimeTimers()).isZero();
    }

    /** Release 0.1.0 stored rows with commit columns as it stored all others. */
    @Test
    void rowsThatWereStoredWithoutAContentHashAreReleased() throws Exception {
        // That release remembered no inserts, as is still so without a key.
        harness.close();
        harness = new KeyedOneInputStreamOperatorTestHarness<>(
                new NetChangesOperator(new ChangelogLayout(LAYOUT.fields(), LAYOUT.key(), false, null, null)),
                LAYOUT.keyHashSelector(),
                Types.INT);
        harness.open();
        send(RowKind.DELETE, 1, 10, 2);
        send(RowKind.INSERT, 1, 11, 2);
        ChangelogLayout layout = new ChangelogLayout(
                LAYOUT.fields(), LAYOUT.key(), true, new CommitColumns(-1, -1, -1, false, List.of()), null);
        NetChangesOperator upgraded = new NetChangesOperator(layout);

        try (var restored =
                new KeyedOneInputStreamOperatorTestHarness<>(upgraded, layout.keyHashSelector(), Types.INT)) {
            restored.setup(layout.producedType().toRowSerializer());
            restored.initializeState(harness.snapshot(1, 1));
            restored.open();
            upgraded.processWatermark(new WatermarkEvent(VersionWatermark.of(2), false));

            assertThat(restored.extractOutputValues()).map(Object::toString).containsExactly("-U(1,10)", "+U(1,11)");
        }
    }

    @Test
    void aKeyThatWasThereTwiceKeepsItsNewRowAlsoAfterARestore() throws Exception {
        send(RowKind.INSERT, 1, 11, 1);
        send(RowKind.INSERT, 2, 20, 1);
        mark(1);
        send(RowKind.DELETE, 1, 10, 2);
        send(RowKind.DELETE, 1, 11, 3);
        NetChangesOperator later = new NetChangesOperator(LAYOUT);

        try (var restored = new KeyedOneInputStreamOperatorTestHarness<>(later, LAYOUT.keyHashSelector(), Types.INT)) {
            restored.setup(LAYOUT.producedType().toRowSerializer());
            restored.initializeState(harness.snapshot(1, 1));
            restored.open();
            later.processWatermark(new WatermarkEvent(VersionWatermark.of(3), false));

            assertThat(restored.extractOutputValues())
                    .map(Object::toString)
                    .containsExactly("-D(1,10)", "-U(1,11)", "+U(1,11)", "-D(1,11)");
        }
    }

    @Test
    void theRememberedRowsAreBounded() throws Exception {
        for (int key = 0; key < 100_000; key++) {
            harness.processElement(new StreamRecord<>(LAYOUT.taggedType()
                    .toRowSerializer()
                    .toBinaryRow(GenericRowData.of(key, 0, 1L, key))
                    .copy()));
        }
        harness.processWatermark(Long.MAX_VALUE);

        assertThat(harness.numKeyedStateEntries()).isBetween(50_000, 80_000);
    }

    @Test
    void aDrainEmitsNoPartOfACommit() throws Exception {
        mark(1);
        send(RowKind.DELETE, 1, 10, 2);

        harness.processWatermark(Long.MAX_VALUE);

        assertThat(emitted()).isEmpty();
    }

    @Test
    void whatFinishedReadersHadSentIsEmittedAtTheEnd() throws Exception {
        send(RowKind.INSERT, 1, 10, 2);
        harness.processWatermark(1000);
        assertThat(emitted()).as("event time is no version").isEmpty();

        harness.processWatermark(Long.MAX_VALUE);

        assertThat(emitted()).containsExactly("+I(1,10)");
    }
}
