package io.flinkdelta.common.types;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneOffset;
import org.apache.flink.annotation.Internal;
import org.jspecify.annotations.Nullable;

/**
 * Parses ISO 8601 dates and times from UTF-8. A space may replace the {@code T}. It runs for every row of a Variant
 * column, so it reports bad text by returning false. Owned by one thread.
 */
@Internal
public final class TimeScanner {
    private static final int SECONDS_PER_DAY = 86_400;
    private static final int MAX_OFFSET = 18 * 3600;

    private byte[] text = new byte[0];
    private int position;
    private int end;

    private long epochDay;
    private int secondOfDay;
    private int nanos;
    private boolean hasOffset;
    private int offsetSeconds;

    /** Whether the whole range is a date. */
    public boolean scanDate(byte[] bytes, int start, int limit) {
        reset(bytes, start, limit);
        return date() && position == end;
    }

    /** Whether the whole range is a time of day, without an offset. */
    public boolean scanTime(byte[] bytes, int start, int limit) {
        reset(bytes, start, limit);
        return time() && position == end;
    }

    /** Whether the whole range is a date, optionally followed by a time of day and an offset. */
    public boolean scanTimestamp(byte[] bytes, int start, int limit) {
        reset(bytes, start, limit);
        return date() && (position == end || ((accept(' ') || accept('T')) && time() && offset() && position == end));
    }

    public long epochDay() {
        return epochDay;
    }

    public int secondOfDay() {
        return secondOfDay;
    }

    public int nanos() {
        return nanos;
    }

    /** Returns the parsed time. Text without an offset counts as UTC. */
    public long epochSecond() {
        return epochDay * SECONDS_PER_DAY + secondOfDay - offsetSeconds;
    }

    @Nullable ZoneOffset zoneOffset() {
        return hasOffset ? ZoneOffset.ofTotalSeconds(offsetSeconds) : null;
    }

    private void reset(byte[] bytes, int start, int limit) {
        text = bytes;
        position = start;
        end = limit;
        epochDay = 0;
        secondOfDay = 0;
        nanos = 0;
        hasOffset = false;
        offsetSeconds = 0;
    }

    private boolean date() {
        int sign = sign();
        int digits = digits(4, 7);
        int month = accept('-') ? digits(1, 2) : -1;
        int day = accept('-') ? digits(1, 2) : -1;
        int year = sign < 0 ? -digits : digits;
        if (digits < 0
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return false;
        }
        epochDay = LocalDate.of(year, month, day).toEpochDay();
        return true;
    }

    private boolean time() {
        int hour = digits(1, 2);
        int minute = accept(':') ? digits(2, 2) : -1;
        int second = 0;
        if (accept(':')) {
            second = digits(2, 2);
            if (accept('.') || accept(',')) {
                int first = position;
                nanos = digits(1, 9);
                for (int digit = position - first; digit < 9; digit++) {
                    nanos *= 10;
                }
            }
        }
        secondOfDay = hour * 3600 + minute * 60 + second;
        return (hour | minute | second | nanos) >= 0 && hour < 24 && minute < 60 && second < 60;
    }

    private boolean offset() {
        accept(' ');
        hasOffset = position < end;
        if (!hasOffset || accept('Z')) {
            return true;
        }
        int sign = sign();
        if (sign == 0) {
            return accept('U') && accept('T') && accept('C');
        }
        int hours = digits(2, 2);
        int minutes = offsetPart();
        int seconds = offsetPart();
        offsetSeconds = sign * (hours * 3600 + minutes * 60 + seconds);
        return (hours | minutes | seconds) >= 0
                && minutes < 60
                && seconds < 60
                && Math.abs(offsetSeconds) <= MAX_OFFSET;
    }

    private int offsetPart() {
        return accept(':') || position < end ? digits(2, 2) : 0;
    }

    /** Returns 1, -1, or 0 if there is no sign. */
    private int sign() {
        return accept('+') ? 1 : accept('-') ? -1 : 0;
    }

    /** Parses a number, or returns -1 if it has too few digits. */
    private int digits(int fewest, int most) {
        int first = position;
        int number = 0;
        while (position < end && position - first < most && text[position] >= '0' && text[position] <= '9') {
            number = number * 10 + (text[position++] - '0');
        }
        return position - first < fewest ? -1 : number;
    }

    /** Skips the character if it is next, in either letter case. */
    private boolean accept(char expected) {
        boolean isNext =
                position < end && (text[position] == expected || text[position] == Character.toLowerCase(expected));
        position += isNext ? 1 : 0;
        return isNext;
    }
}
