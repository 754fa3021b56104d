package dev.composite.job;

import dev.composite.config.plan.Plan;
import dev.composite.operators.codec.Codec;
import dev.composite.operators.flow.Parcel;
import dev.composite.operators.flow.Update;
import dev.composite.operators.gate.Buckets;
import dev.composite.operators.runtime.Packager;
import dev.composite.operators.runtime.Tuning;
import dev.composite.operators.state.KeyGroups;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;

/** How records reach a keyed operator: in parcels, each for one key group or one gate bucket. */
record Shuffles(Plan plan, Tuning tuning) {
  /** The role names the records within the job. */
  <T> DataStream<Parcel> packByKey(
      DataStream<T> records, Codec<T> codec, SourceGraph.KeyOf<T> key, String role) {
    return pack(records, codec, record -> KeyGroups.of(key.apply(record)), role);
  }

  DataStream<Parcel> packByBucket(DataStream<Update> updates, String role) {
    return pack(updates, Update.FORMAT, Buckets::of, role);
  }

  static KeyedStream<Parcel, String> byKeyGroup(DataStream<Parcel> parcels) {
    return parcels.keyBy(parcel -> KeyGroups.oneKeyEach().get(parcel.address()), Types.STRING);
  }

  static KeyedStream<Parcel, Integer> byBucket(DataStream<Parcel> parcels) {
    return parcels.keyBy(Parcel::address, Types.INT);
  }

  /** The stream must be no union, so that the packager is chained to its one maker. */
  private <T> DataStream<Parcel> pack(
      DataStream<T> records, Codec<T> codec, Packager.Addressing<T> addressing, String role) {
    return records
        .transform("Parcels", Parcel.TYPE, new Packager<>(codec, addressing, tuning))
        .setParallelism(records.getParallelism())
        .uid(Dataflow.uid(plan, "parcels/" + role));
  }
}
