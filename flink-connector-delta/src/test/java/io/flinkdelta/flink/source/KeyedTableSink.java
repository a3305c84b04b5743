package io.flinkdelta.flink.source;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.streaming.api.functions.sink.v2.DiscardingSink;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;

/**
 * A keyed sink that keeps each key's row in Flink's state, and notes any change that is out of order or comes twice. At
 * the end of the input it hands its rows over. It is slow, so that readers are held back, and fails when it is told to.
 */
final class KeyedTableSink extends KeyedProcessFunction<String, Row, Void> {
    private static final long serialVersionUID = 1L;

    static final String FAILURE = "A failure that the test asked for";
    static final Map<String, Map<String, String>> RESULTS = new ConcurrentHashMap<>();
    static final Queue<String> VIOLATIONS = new ConcurrentLinkedQueue<>();
    static final AtomicLong SEEN = new AtomicLong();
    static final AtomicBoolean FAILS_ONCE = new AtomicBoolean();

    private final String name;
    private transient ValueState<String> current;

    private KeyedTableSink(String name) {
        this.name = name;
    }

    /** The first {@code keyFields} fields are the key. */
    static void attach(String name, DataStream<Row> changes, int keyFields) {
        RESULTS.put(name, new ConcurrentHashMap<>());
        changes.keyBy(row -> fields(row).subList(0, keyFields).toString(), Types.STRING)
                .process(new KeyedTableSink(name))
                .sinkTo(new DiscardingSink<>());
    }

    static void reset() {
        VIOLATIONS.clear();
        FAILS_ONCE.set(false);
    }

    static List<Object> fields(Row row) {
        return IntStream.range(0, row.getArity())
                .<Object>mapToObj(row::getField)
                .toList();
    }

    @Override
    public void open(OpenContext context) {
        current = getRuntimeContext().getState(new ValueStateDescriptor<>("row", Types.STRING));
    }

    @Override
    public void processElement(Row row, KeyedProcessFunction<String, Row, Void>.Context context, Collector<Void> out)
            throws IOException {
        if (FAILS_ONCE.getAndSet(false)) {
            throw new IOException(FAILURE);
        }
        if (SEEN.incrementAndGet() % 4 == 0) {
            LockSupport.parkNanos(500_000);
        }
        String text = fields(row).toString();
        boolean adds = row.getKind() == RowKind.INSERT || row.getKind() == RowKind.UPDATE_AFTER;
        if (!Objects.equals(current.value(), adds ? null : text)) {
            VIOLATIONS.add("%s got %s while it had %s".formatted(name, row, current.value()));
        }
        current.update(adds ? text : null);
        context.timerService().registerEventTimeTimer(Long.MAX_VALUE);
    }

    @Override
    public void onTimer(long time, KeyedProcessFunction<String, Row, Void>.OnTimerContext context, Collector<Void> out)
            throws IOException {
        if (current.value() != null) {
            RESULTS.get(name).put(context.getCurrentKey(), current.value());
        }
    }
}
