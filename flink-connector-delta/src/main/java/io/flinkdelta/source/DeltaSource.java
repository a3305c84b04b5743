package io.flinkdelta.source;

import io.flinkdelta.flink.source.DeltaScanSource;
import io.flinkdelta.flink.source.split.DeltaSourceSplit;
import io.flinkdelta.flink.source.state.EnumeratorState;
import io.flinkdelta.flink.table.RowConversion;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.DynamicParallelismInference;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.streaming.api.lineage.LineageVertex;
import org.apache.flink.streaming.api.lineage.LineageVertexProvider;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/**
 * Reads a Delta table as a DataStream.
 *
 * <pre>{@code
 * DeltaSource<Row> source = DeltaSource.forRows()
 *         .path("s3://lake/orders")
 *         .columns("order_id", "total")
 *         .filter("total > 100")
 *         .continuous()
 *         .build();
 * DataStream<Row> orders = env.fromSource(source, WatermarkStrategy.noWatermarks(), "orders");
 * }</pre>
 *
 * <p>Any {@link WatermarkStrategy} can be used. The source keeps its watermark below every row that is in the table and
 * not read yet, so no row of a backfill is late. See {@link DeltaSourceBuilder#eventTimeColumn}.
 *
 * <p>The types of the splits and of the enumerator's state are not public API.
 *
 * @param <T> {@link RowData} or {@link Row}
 */
@PublicEvolving
public final class DeltaSource<T>
        implements Source<T, DeltaSourceSplit, EnumeratorState>,
                ResultTypeQueryable<T>,
                DynamicParallelismInference,
                LineageVertexProvider {
    private static final long serialVersionUID = 1L;

    private final DeltaScanSource rows;
    private final RowType rowType;
    private final RowConversion<T> conversion;

    DeltaSource(DeltaScanSource rows, RowType rowType, RowConversion<T> conversion) {
        this.rows = rows;
        this.rowType = rowType;
        this.conversion = conversion;
    }

    /**
     * Starts a source of Flink's internal rows, which is the fastest. With object reuse on, a row is valid only until
     * the next one.
     */
    public static DeltaSourceBuilder<RowData> forRowData() {
        return new DeltaSourceBuilder<>(RowConversion.ToRowData.INSTANCE);
    }

    /**
     * Starts a source of rows whose fields have names and Java's own types, such as {@code String}, {@code BigDecimal}
     * and {@code Instant}.
     */
    public static DeltaSourceBuilder<Row> forRows() {
        return new DeltaSourceBuilder<>(RowConversion.ToRow.INSTANCE);
    }

    /** Returns the names and types of a row's fields: the selected columns, and then the metadata columns. */
    public RowType getRowType() {
        return rowType;
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return conversion.type(rowType);
    }

    @Override
    public Boundedness getBoundedness() {
        return rows.getBoundedness();
    }

    @Override
    public SourceReader<T, DeltaSourceSplit> createReader(SourceReaderContext context) {
        return rows.createReader(context, conversion.open(rowType));
    }

    @Override
    public SplitEnumerator<DeltaSourceSplit, EnumeratorState> createEnumerator(
            SplitEnumeratorContext<DeltaSourceSplit> context) {
        return rows.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<DeltaSourceSplit, EnumeratorState> restoreEnumerator(
            SplitEnumeratorContext<DeltaSourceSplit> context, EnumeratorState state) {
        return rows.restoreEnumerator(context, state);
    }

    @Override
    public SimpleVersionedSerializer<DeltaSourceSplit> getSplitSerializer() {
        return rows.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<EnumeratorState> getEnumeratorCheckpointSerializer() {
        return rows.getEnumeratorCheckpointSerializer();
    }

    @Override
    public int inferParallelism(Context context) {
        return rows.inferParallelism(context);
    }

    @Override
    public LineageVertex getLineageVertex() {
        return rows.getLineageVertex();
    }
}
