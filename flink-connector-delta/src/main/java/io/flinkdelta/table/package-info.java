/** The connector's factory, which is its only public class. */
package io.flinkdelta.table;
