<step>
  <type>UserDefinedJavaClass</type><from>Orders</from>
  <clear_result_fields>N</clear_result_fields>
  <fields><field><field_name>gross</field_name><field_type>Number</field_type></field></fields>
  <definitions><definition><class_source>
    public boolean processRow(StepMetaInterface smi, StepDataInterface sdi) throws KettleException {
      Object[] r = getRow();
      if (r == null) {
        setOutputDone();
        return false;
      }
      r = createOutputRow(r, data.outputRowMeta.size());
      get(Fields.Out, "gross").setValue(r, get(Fields.In, "price").getNumber(r) * get(Fields.In, "quantity").getInteger(r));
      putRow(data.outputRowMeta, r);
      return true;
    }
  </class_source></definition></definitions>
</step>
