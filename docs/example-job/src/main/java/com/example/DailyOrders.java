package com.example;

import io.flinkdelta.source.DeltaSource;
import java.time.Duration;
import java.time.Instant;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.types.Row;

/** Prints how many orders of over 15.00 each day had. Takes the path of a table like examples/orders. */
public final class DailyOrders {
    private DailyOrders() {}

    public static void main(String[] arguments) throws Exception {
        DeltaSource<Row> orders = DeltaSource.forRows()
                .path(arguments[0])
                .columns("order_id", "placed_at")
                .filter("total > 15")
                .eventTimeColumn("placed_at")
                .build();
        WatermarkStrategy<Row> watermarks = WatermarkStrategy.<Row>forBoundedOutOfOrderness(Duration.ofMinutes(1))
                .withTimestampAssigner((order, unused) -> order.<Instant>getFieldAs("placed_at").toEpochMilli());

        StreamExecutionEnvironment env = StreamExecutionEnvironment.getExecutionEnvironment();
        env.fromSource(orders, watermarks, "orders")
                .uid("orders")
                .map(order -> 1)
                .windowAll(TumblingEventTimeWindows.of(Duration.ofDays(1)))
                .reduce(Integer::sum)
                .executeAndCollect()
                .forEachRemaining(count -> System.out.println(count + " orders"));
    }
}
