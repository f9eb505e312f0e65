<graph name="fields" format="1">
  <script name="fields" file="fields.lua"/>
</graph>
