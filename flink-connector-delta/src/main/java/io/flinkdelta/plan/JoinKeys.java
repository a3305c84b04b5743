package io.flinkdelta.plan;

import io.flinkdelta.model.Constant;
import java.util.List;
import org.apache.flink.annotation.Internal;

/** The keys that the other side of a join has. */
@Internal
public interface JoinKeys {
    JoinKeys ANY = partitionValues -> true;

    /** False only if no row of the partition finds a match. Takes the values of the binding's partition columns. */
    boolean mayMatch(List<Constant> partitionValues);
}
