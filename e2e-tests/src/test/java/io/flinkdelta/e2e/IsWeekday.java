package io.flinkdelta.e2e;

import java.time.DayOfWeek;
import java.time.LocalDate;
import org.apache.flink.table.functions.ScalarFunction;

/** A user's function, which reaches the cluster in a jar of its own. */
public final class IsWeekday extends ScalarFunction {
    private static final long serialVersionUID = 1L;

    public boolean eval(LocalDate day) {
        return day.getDayOfWeek().compareTo(DayOfWeek.SATURDAY) < 0;
    }
}
