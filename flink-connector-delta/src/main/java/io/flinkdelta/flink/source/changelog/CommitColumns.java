package io.flinkdelta.flink.source.changelog;

import java.io.Serializable;
import java.util.List;
import org.apache.flink.annotation.Internal;
import org.apache.flink.table.types.logical.LogicalType;

/**
 * The metadata columns of a changelog that describe a row's commit. A position is -1 if the query does not read that column.
 *
 * @param isEventTime whether the watermark may depend on the timestamp
 * @param compared the types of the declared columns that the query leaves out. Readers give them after the produced fields, so that
 *     the commit that last changed a row does not depend on which columns a query selects
 */
@Internal
public record CommitColumns(int version, int timestamp, int changeType, boolean isEventTime, List<LogicalType> compared)
        implements Serializable {
    public CommitColumns {
        compared = compared.stream().map(type -> type.copy(true)).toList();
    }

    boolean includes(int position) {
        return position == version || position == timestamp || position == changeType;
    }
}
