/**
 * Column vectors, and the views through which Flink reads them as rows.
 *
 * <p>Values are held as ints, longs or byte ranges, by final classes. So each getter of a view is a cast and an array
 * access.
 */
package io.flinkdelta.common.vector;
