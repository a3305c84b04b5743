package io.flinkdelta.flink.table;

import java.io.Serializable;
import java.util.function.Function;
import org.apache.flink.annotation.Internal;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.conversion.DataStructureConverter;
import org.apache.flink.table.data.conversion.DataStructureConverters;
import org.apache.flink.table.runtime.typeutils.ExternalTypeInfo;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;

/** Turns the source's rows into the records of a DataStream. */
@Internal
public interface RowConversion<T> extends Serializable {
    TypeInformation<T> type(RowType row);

    /** The function is for one thread. */
    Function<RowData, T> open(RowType row);

    /** Keeps Flink's internal rows. */
    enum ToRowData implements RowConversion<RowData> {
        INSTANCE;

        @Override
        public TypeInformation<RowData> type(RowType row) {
            return InternalTypeInfo.of(row);
        }

        @Override
        public Function<RowData, RowData> open(RowType row) {
            return Function.identity();
        }
    }

    /** Gives rows with named fields of Java's own types. */
    enum ToRow implements RowConversion<Row> {
        INSTANCE;

        @Override
        public TypeInformation<Row> type(RowType row) {
            return ExternalTypeInfo.of(DataTypes.of(row));
        }

        @Override
        public Function<RowData, Row> open(RowType row) {
            DataStructureConverter<Object, Object> converter = DataStructureConverters.getConverter(DataTypes.of(row));
            converter.open(Thread.currentThread().getContextClassLoader());
            return internal -> (Row) converter.toExternal(internal);
        }
    }
}
