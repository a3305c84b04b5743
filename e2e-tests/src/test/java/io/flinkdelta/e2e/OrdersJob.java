package io.flinkdelta.e2e;

import static org.apache.flink.table.api.Expressions.$;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.EnvironmentSettings;
import org.apache.flink.table.api.Schema;
import org.apache.flink.table.api.TableDescriptor;
import org.apache.flink.table.api.TableEnvironment;

/** A user's Table API job. It knows the connector only by its name. */
public final class OrdersJob {
    private OrdersJob() {}

    public static void main(String[] arguments) {
        TableDescriptor orders = TableDescriptor.forConnector("delta")
                .schema(Schema.newBuilder()
                        .column("day", DataTypes.DATE())
                        .column("total", DataTypes.DECIMAL(10, 2))
                        .build())
                .option("path", arguments[0])
                .build();
        TableEnvironment.create(EnvironmentSettings.inBatchMode())
                .from(orders)
                .groupBy($("day"))
                .select($("day"), $("total").sum())
                .execute()
                .collect()
                .forEachRemaining(System.out::println);
    }
}
