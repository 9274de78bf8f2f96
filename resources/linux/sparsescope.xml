<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sparsescope">
    <comment>SparseScope workspace</comment>
    <sub-class-of type="application/zip"/>
    <icon name="sparsescope"/>
    <glob pattern="*.sparsescope"/>
  </mime-type>
  <mime-type type="text/x-matrix-market">
    <comment>Matrix Market file</comment>
    <sub-class-of type="text/plain"/>
    <magic priority="60"><match type="string" offset="0" value="%%MatrixMarket"/></magic>
    <glob pattern="*.mtx"/>
  </mime-type>
  <mime-type type="text/x-harwell-boeing">
    <comment>Harwell-Boeing matrix</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.rsa"/>
    <glob pattern="*.rua"/>
    <glob pattern="*.csa"/>
    <glob pattern="*.cua"/>
  </mime-type>
</mime-info>
