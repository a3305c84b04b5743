/**
 * Column vectors, and the views through which Flink reads them as rows.
 *
 * <p>Values are held in three forms only (see {@link io.flinkdelta.model.Constant}), by final
 * classes, so that each getter of a view is a cast and an array access.
 */
package io.flinkdelta.vector;
