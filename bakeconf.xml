<!-- For the contrib/ folder of bake. Set the url to the address that the module is published at. -->
<configuration>
  <modules>
    <module name="slicing" type="ns-contrib" min_version="ns-3.35">
      <source type="git">
        <attribute name="url" value=""/>
        <attribute name="module_directory" value="slicing"/>
      </source>
      <build type="none"/>
    </module>
  </modules>
</configuration>
