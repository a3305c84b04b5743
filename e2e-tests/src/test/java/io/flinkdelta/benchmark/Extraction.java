package io.flinkdelta.benchmark;

import io.flinkdelta.common.expr.RowFilter;
import io.flinkdelta.common.types.ColumnType.VariantProjection;
import io.flinkdelta.common.vector.BytesVector;
import io.flinkdelta.common.vector.RowView;
import io.flinkdelta.common.vector.Vector;
import io.flinkdelta.format.variant.shredding.ProjectionReader;
import io.flinkdelta.format.variant.shredding.VariantErrorHandler;
import java.io.IOException;
import java.util.List;
import org.apache.parquet.variant.Variant;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Measures the step from decoded pages to rows. */
public class Extraction {
    /** The connector's path readers. */
    @State(Scope.Thread)
    public static class Views {
        @Param({"SHREDDED", "UNSHREDDED"})
        public Layout layout;

        @Param({"ONE", "THREE", "FILTER"})
        public Operation operation;

        private final int[] selection = new int[1 << 16];
        private DecodedVariant decoded;
        private ProjectionReader[] readers;
        private Vector[] outputs;
        private RowFilter filter;

        @Setup
        public void decode() throws IOException {
            decoded = new DecodedVariant(layout, operation.fields);
            List<VariantProjection> views = operation.fields.stream()
                    .map(name -> (VariantProjection) layout.column(name).type())
                    .toList();
            readers = views.stream()
                    .map(projection -> new ProjectionReader(decoded.stored(), projection, VariantErrorHandler.FATAL))
                    .toArray(ProjectionReader[]::new);
            outputs = views.stream().map(Vector::of).toArray(Vector[]::new);
            filter = new RowFilter(operation.filter());
            operation.check(extract());
        }

        long extract() {
            long sum = 0;
            for (int batch = 0; batch < decoded.batchCount(); batch++) {
                decoded.moveTo(batch);
                for (int i = 0; i < readers.length; i++) {
                    readers[i].read(outputs[i]);
                }
                sum += operation == Operation.FILTER ? sumSelected(decoded.size()) : sumAll(decoded.size());
            }
            return sum;
        }

        private long sumAll(int size) {
            RowView row = new RowView(outputs);
            long sum = 0;
            for (int slot = 0; slot < size; slot++) {
                row.moveTo(slot);
                sum += operation.sum(row);
            }
            return sum;
        }

        private long sumSelected(int size) {

            int kept = filter.apply(new Vector[] {outputs[1]}, size, selection);
            RowView row = new RowView(outputs);
            long sum = 0;
            for (int n = 0; n < kept; n++) {
                row.moveTo(selection[n]);
                sum += operation.sum(row);
            }
            return sum;
        }
    }

    /** One unshredded field through parquet-java's Variant class, which is the library that we could have used. */
    @State(Scope.Thread)
    public static class Library {
        private DecodedVariant decoded;

        @Setup
        public void decode() throws IOException {
            decoded = new DecodedVariant(Layout.UNSHREDDED, Operation.ONE.fields);
            Operation.ONE.check(extract());
        }

        long extract() {
            long sum = 0;
            for (int batch = 0; batch < decoded.batchCount(); batch++) {
                decoded.moveTo(batch);
                sum += sumBatch((BytesVector) decoded.stored().root().value().values(), (BytesVector)
                        decoded.stored().metadata().values());
            }
            return sum;
        }

        private long sumBatch(BytesVector values, BytesVector metadata) {
            String key = Operation.ONE.fields.get(0);
            long sum = 0;
            for (int slot = 0, size = decoded.size(); slot < size; slot++) {
                Variant event = new Variant(
                        values.data(),
                        values.starts()[slot],
                        values.lengths()[slot],
                        metadata.data(),
                        metadata.starts()[slot],
                        metadata.lengths()[slot]);
                sum += event.getFieldByKey(key).getLong();
            }
            return sum;
        }
    }

    @Benchmark
    public long views(Views views) {
        return views.extract();
    }

    @Benchmark
    public long library(Library library) {
        return library.extract();
    }
}
