package io.flinkdelta.benchmark;

import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

/** TPC-H's line items at scale 0.5, about 3 million, from Trino's generator. */
final class Tpch {
    static final RowType LINE_ITEM = RowFiles.type("""
            orderkey BIGINT, partkey BIGINT, suppkey BIGINT, linenumber INT,
            quantity DECIMAL(15, 2), extendedprice DECIMAL(15, 2), discount DECIMAL(15, 2), tax DECIMAL(15, 2),
            returnflag STRING, linestatus STRING, shipdate DATE, commitdate DATE, receiptdate DATE,
            shipinstruct STRING, shipmode STRING, remark STRING""");

    /** The same items, gathered by their order. */
    static final RowType ORDER = RowFiles.type("""
            orderkey BIGINT, items ARRAY<ROW<partkey BIGINT, extendedprice DECIMAL(15, 2), shipmode STRING>>""");

    private static final double SCALE = 0.5;

    private Tpch() {}

    /** Returns one of {@code parts} equal parts, counted from 0. */
    static List<GenericRowData> lineItems(int part, int parts) {
        List<GenericRowData> rows = new ArrayList<>();
        for (LineItem item : new LineItemGenerator(SCALE, part + 1, parts)) {
            rows.add(RowFiles.row(
                    item.getOrderKey(),
                    item.getPartKey(),
                    item.getSupplierKey(),
                    item.getLineNumber(),
                    cents(100 * item.getQuantity()),
                    cents(item.getExtendedPriceInCents()),
                    cents(item.getDiscountPercent()),
                    cents(item.getTaxPercent()),
                    item.getReturnFlag(),
                    item.getStatus(),
                    item.getShipDate(),
                    item.getCommitDate(),
                    item.getReceiptDate(),
                    item.getShipInstructions(),
                    item.getShipMode(),
                    item.getComment()));
        }
        return rows;
    }

    static List<GenericRowData> orders(int part, int parts) {
        Map<Long, List<RowData>> items = new LinkedHashMap<>();
        for (GenericRowData item : lineItems(part, parts)) {
            items.computeIfAbsent(item.getLong(0), order -> new ArrayList<>())
                    .add(RowFiles.row(item.getField(1), item.getField(5), item.getField(14)));
        }
        return items.entrySet().stream()
                .map(order -> RowFiles.row(
                        order.getKey(), new GenericArrayData(order.getValue().toArray())))
                .toList();
    }

    private static DecimalData cents(long value) {
        return DecimalData.fromUnscaledLong(value, 15, 2);
    }
}
